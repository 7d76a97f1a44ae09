import { t as base } from './offers.js';
import { translated } from './language.js';

const en = {
  lobby: {
    waiting: 'Waiting for an opponent',
    nobodyWaits: 'Nobody is waiting right now.',
    playing: 'Watch a match',
    nobodyPlays: 'No public match is being played.',
    join: 'Join',
    joinWith: (name = '') => `Join ${name}`,
    haveCode: 'Have an invite code?',
    code: 'Invite code',
    useCode: 'Use the code',
  },
};

/** @type {typeof en} */
const vi = {
  lobby: {
    waiting: 'Đang chờ đối thủ',
    nobodyWaits: 'Hiện chưa có ai chờ.',
    playing: 'Xem trận đấu',
    nobodyPlays: 'Hiện không có trận công khai nào.',
    join: 'Vào bàn',
    joinWith: (name) => `Vào bàn của ${name}`,
    haveCode: 'Bạn có mã mời?',
    code: 'Mã mời',
    useCode: 'Dùng mã',
  },
};

export const t = translated({ en, vi }, base);
