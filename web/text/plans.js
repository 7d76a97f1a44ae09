import { t as base } from './common.js';
import { translated } from './language.js';

const en = {
  plan: {
    short: 'Plan',
    title: 'Your plan',
    about: 'It plays for you from your next turn on. Your opponent cannot see it, but may notice an instant card.',
    levels: { none: 'Off', follow: 'Follows suit', most: 'All but leads' },
    cards: (count = 0) => (count === 1 ? '1 card set' : `${count} cards set`),
    rules: {
      none: 'You are asked for every card that you have not set.',
      follow: 'Suit is followed for you.',
      most: 'You are asked only to lead.',
      discardsOnly: 'When you cannot follow suit, your lowest card is thrown.',
    },
    changeHelp: 'Change when I am asked',
    edit: 'Plan this hand',
    parts: { leads: 'Leads', discards: 'Discards', replies: 'Replies' },
    tags: { leads: 'L', discards: 'D', replies: 'R' },
    answeredBy: 'is answered by',
    nothing: 'No card is set for this hand.',
    save: 'Save the plan',
  },
};

/** @type {typeof en} */
const vi = {
  plan: {
    short: 'Đặt trước',
    title: 'Bài đặt trước',
    about: 'Tự đánh thay bạn từ lượt kế tiếp. Đối thủ không xem được, nhưng có thể nhận ra khi bài ra tức thì.',
    levels: { none: 'Tắt', follow: 'Tự theo chất', most: 'Chỉ hỏi khi ra bài' },
    cards: (count) => `${count} lá`,
    rules: {
      none: 'Bạn tự đánh mọi lá chưa đặt trước.',
      follow: 'Bạn được tự động theo chất.',
      most: 'Bạn chỉ được hỏi khi ra bài.',
      discardsOnly: 'Khi hết chất, lá nhỏ nhất của bạn sẽ được bỏ.',
    },
    changeHelp: 'Đổi mức tự đánh',
    edit: 'Đặt trước cho ván này',
    parts: { leads: 'Ra bài', discards: 'Bỏ bài', replies: 'Đáp bài' },
    tags: { leads: 'R', discards: 'B', replies: 'Đ' },
    answeredBy: 'được đáp bằng',
    nothing: 'Chưa đặt lá nào cho ván này.',
    save: 'Lưu',
  },
};

export const t = translated({ en, vi }, base);
