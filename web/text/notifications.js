import { t as base } from './push.js';
import { translated } from './language.js';

const en = {
  notifications: {
    title: 'Notifications',
    about: 'You turn them on for each device. The other choices hold for all your devices, but not for webhooks.',
    which: 'Notify me when',
    types: {
      'match.your_turn': 'It is my turn',
      'match.reminder': 'My time is running out',
      'match.challenged': 'I am challenged',
      'match.started': 'A match starts',
      'match.ended': 'A match ends',
      'match.message': 'An opponent writes to me',
      'league.opened': 'A league of mine opens its next season',
      'league.started': 'A league starts',
      'league.finished': 'A league finishes',
      'vacation.ending': 'My vacation is about to end',
    },
    quiet: 'Quiet hours',
    quietHint:
      'Notifications wait until these are over, unless your time would run out by an hour after that. Leave both empty for none.',
    from: 'From',
    until: 'Until',
    zone: 'Time zone',
    save: 'Save',
    saved: 'Your choices are saved.',
    refusals: {
      one_time_only: 'Give both times, or neither.',
      time_zone: 'The server does not know that time zone. Choose another with the same time.',
    },
  },
};

/** @type {typeof en} */
const vi = {
  notifications: {
    title: 'Thông báo',
    about: 'Mỗi thiết bị được bật riêng. Các lựa chọn còn lại áp dụng cho mọi thiết bị, trừ webhook.',
    which: 'Báo cho tôi khi',
    types: {
      'match.your_turn': 'Đến lượt tôi',
      'match.reminder': 'Tôi sắp hết giờ',
      'match.challenged': 'Có người thách đấu',
      'match.started': 'Trận đấu bắt đầu',
      'match.ended': 'Trận đấu kết thúc',
      'match.message': 'Đối thủ nhắn tin cho tôi',
      'league.opened': 'Giải của tôi mở mùa mới',
      'league.started': 'Giải đấu bắt đầu',
      'league.finished': 'Giải đấu kết thúc',
      'vacation.ending': 'Kỳ nghỉ của tôi sắp hết',
    },
    quiet: 'Giờ yên tĩnh',
    quietHint:
      'Thông báo sẽ chờ đến hết khoảng này, trừ khi bạn hết giờ trước đó hoặc trong một giờ sau đó. Để trống cả hai nếu không cần.',
    from: 'Từ',
    until: 'Đến',
    zone: 'Múi giờ',
    save: 'Lưu',
    saved: 'Đã lưu lựa chọn của bạn.',
    refusals: {
      one_time_only: 'Hãy nhập cả hai giờ, hoặc để trống cả hai.',
      time_zone: 'Máy chủ không biết múi giờ đó. Hãy chọn múi khác có cùng giờ.',
    },
  },
};

export const t = translated({ en, vi }, base);
