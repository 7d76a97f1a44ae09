import { t as base } from './common.js';
import { translated } from './language.js';

const en = {
  insights: {
    title: 'Skill and luck',
    skillAHand: 'Skill, in tricks a hand',
    luckAHand: 'Luck, in tricks a hand',
    totals: (hands = 0, tricks = 0, par = 0) =>
      `Tricks taken in ${base.terms.hands(hands)}: ${tricks}, against a par of ${par}.`,
    about:
      'Par is what the cards would take if both sides played perfectly. Skill is the tricks taken over par, so it also depends on the opponents. Luck is how far par was above that of average cards.',
    incomplete: 'The server is still counting older matches, so these figures are not complete yet.',
    lost: {
      title: 'Where tricks are lost',
      columns: ['When', 'Share', 'Tricks'],
      kinds: { leading: 'Leading', following: 'Following suit', discarding: 'Discarding' },
      about: 'These are judged with both hands open, so some could not have been foreseen.',
      none: 'No card has given a trick away.',
    },
    months: {
      title: 'By month, in tricks a hand',
      columns: ['Month', 'Skill', 'Luck', 'Hands'],
      name: (first = new Date()) =>
        first.toLocaleDateString('en', { month: 'short', year: 'numeric', timeZone: 'UTC' }),
    },
  },
};

/** @type {typeof en} */
const vi = {
  insights: {
    title: 'Tài và vận',
    skillAHand: 'Tài, tính bằng nước mỗi ván',
    luckAHand: 'Vận, tính bằng nước mỗi ván',
    totals: (hands, tricks, par) => `Ăn ${tricks} nước trong ${hands} ván, so với chuẩn là ${par}.`,
    about:
      'Chuẩn là số nước mà bài ăn được nếu hai bên đều đánh hoàn hảo. Tài là số nước ăn vượt chuẩn, nên cũng tùy vào đối thủ. Vận là mức mà chuẩn cao hơn so với một tay bài trung bình.',
    incomplete: 'Máy chủ vẫn đang tính các trận cũ, nên những con số này chưa đầy đủ.',
    lost: {
      title: 'Mất nước ở đâu',
      columns: ['Khi', 'Tỉ lệ', 'Nước'],
      kinds: { leading: 'Ra bài trước', following: 'Theo chất', discarding: 'Bỏ bài' },
      about: 'Các nước này được xét khi ngửa bài cả hai bên, nên có nước không thể lường trước.',
      none: 'Chưa có lá bài nào làm mất nước.',
    },
    months: {
      title: 'Theo tháng, tính bằng nước mỗi ván',
      columns: ['Tháng', 'Tài', 'Vận', 'Ván'],
      name: (first = new Date()) => `${first.getUTCMonth() + 1}/${first.getUTCFullYear()}`,
    },
  },
};

export const t = translated({ en, vi }, base);
