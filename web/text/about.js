import { t as base } from './common.js';
import { translated } from './language.js';

const en = {
  about: {
    contact: 'Contact',
    noContact: 'Whoever runs this server has given no address.',
    terms: 'Terms of use',
    privacy: 'Privacy policy',
    announcement: 'Announcement',
    abuse: 'Abuse',
    howToReport:
      'Report a player from their page or your table, a message from the flag beside it, and a league from its page. A moderator reads each report. You can also block a player on their page.',
    version: (version = '') => `Version ${version}`,
    yourData: 'To get a copy of this account’s data, or to have it erased, ask whoever runs this server.',
  },
};

/** @type {typeof en} */
const vi = {
  about: {
    contact: 'Liên hệ',
    noContact: 'Người vận hành máy chủ này chưa để lại địa chỉ.',
    terms: 'Điều khoản sử dụng',
    privacy: 'Chính sách quyền riêng tư',
    announcement: 'Thông báo chung',
    abuse: 'Khi gặp hành vi xấu',
    howToReport:
      'Bạn có thể báo cáo một người chơi từ trang của họ hoặc ở bàn chơi, một tin nhắn bằng lá cờ bên cạnh, và một giải từ trang của giải. Người kiểm duyệt sẽ đọc từng báo cáo. Bạn cũng có thể chặn một người ở trang của họ.',
    version: (version) => `Phiên bản ${version}`,
    yourData: 'Để lấy bản sao dữ liệu của tài khoản này hoặc xóa nó, hãy hỏi người vận hành máy chủ.',
  },
};

export const t = translated({ en, vi }, base);
