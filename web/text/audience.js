import { t as base } from './common.js';
import { translated } from './language.js';

const en = {
  audience: {
    title: 'Who can reach me',
    about: 'Anybody can become a new guest, also somebody whom you have blocked. The stricter choices stop that.',
    challenges: 'Challenges and rematches from',
    messages: 'Messages from',
    choices: {
      anyone: 'Anybody',
      registered: 'Registered players and friends',
      friends: 'My friends',
      nobody: 'Nobody',
    },
    save: 'Save',
    saved: 'Your choice is saved.',
  },
};

/** @type {typeof en} */
const vi = {
  audience: {
    title: 'Ai được liên hệ với tôi',
    about: 'Ai cũng có thể tạo tài khoản khách mới, kể cả người bạn đã chặn. Các lựa chọn chặt hơn ngăn được việc đó.',
    challenges: 'Nhận thách đấu và đấu lại từ',
    messages: 'Nhận tin nhắn từ',
    choices: { anyone: 'Mọi người', registered: 'Người đã đăng ký và bạn bè', friends: 'Bạn bè', nobody: 'Không ai' },
    save: 'Lưu',
    saved: 'Đã lưu lựa chọn của bạn.',
  },
};

export const t = translated({ en, vi }, base);
