import { t as base } from './offers.js';
import { translated } from './language.js';

const en = {
  home: {
    headline: 'Ten cards. Two players.',
    pitch: 'Follow suit and take the tricks. Play now, or a card a day.',
    playBot: 'Play a bot',
    level: 'Strength of the bot',
    levels: { easy: 'Easy', medium: 'Medium', hard: 'Hard' },
    challenges: 'Challenges to you',
    messages: 'New messages',
    theirTurn: 'Waiting for others',
    finished: 'Recently finished',
    dismiss: 'Got it',
    lobby: { title: 'Lobby', short: 'Join or watch a match' },
  },
};

/** @type {typeof en} */
const vi = {
  home: {
    headline: 'Mười lá bài. Hai người chơi.',
    pitch: 'Theo chất và ăn từng nước. Chơi ngay, hoặc mỗi ngày một lá.',
    playBot: 'Chơi với máy',
    level: 'Độ khó của máy',
    levels: { easy: 'Dễ', medium: 'Vừa', hard: 'Khó' },
    challenges: 'Lời thách đấu',
    messages: 'Tin nhắn mới',
    theirTurn: 'Đang chờ đối thủ',
    finished: 'Vừa kết thúc',
    dismiss: 'Đã xem',
    lobby: { title: 'Sảnh', short: 'Vào bàn hoặc ngồi xem' },
  },
};

export const t = translated({ en, vi }, base);
