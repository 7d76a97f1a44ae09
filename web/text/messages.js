import { t as base } from './table.js';
import { translated } from './language.js';

const en = {
  messages: {
    none: 'No messages yet. They are for you and your opponent, and not for spectators.',
    yours: 'Your message',
    send: 'Send',
    report: 'Report this message',
    terms: 'Before your first message, read and accept this server’s terms.',
    accept: 'Accept the terms',
    /** Both languages list these in the same order. */
    phrases: ['Good luck!', 'Well played!', 'Thanks!', 'Back soon.', 'Good game!'],
    refusals: {
      too_short: 'Write something first.',
      too_long: 'A message may have 300 characters. Shorten it.',
      character: 'The message has an invisible control character. Type it again.',
      offensive: 'The message has a word that is not allowed here. Say it another way.',
      not_accepting: 'This player takes no messages from you.',
      blocked: 'You cannot write to each other, because one of you has blocked the other.',
      opponent_gone: 'This player’s account is closed.',
      messages_off: 'Messages are turned off on this server.',
      messages: 'You have written 500 messages at this match. Go on at the next one.',
      match_not_active: 'This match ended over 7 days ago, so nobody can write here any more.',
    },
  },
};

/** @type {typeof en} */
const vi = {
  messages: {
    none: 'Chưa có tin nhắn. Tin nhắn là của bạn và đối thủ, người xem không đọc được.',
    yours: 'Tin nhắn của bạn',
    send: 'Gửi',
    report: 'Báo cáo tin nhắn này',
    terms: 'Trước tin nhắn đầu tiên, hãy đọc và chấp nhận điều khoản của máy chủ này.',
    accept: 'Chấp nhận điều khoản',
    phrases: ['Chúc may mắn!', 'Đánh hay lắm!', 'Cảm ơn!', 'Tôi quay lại ngay.', 'Trận hay quá!'],
    refusals: {
      too_short: 'Hãy viết gì đó trước đã.',
      too_long: 'Tin nhắn chỉ được dài 300 ký tự. Hãy rút ngắn lại.',
      character: 'Tin nhắn có ký tự điều khiển vô hình. Hãy gõ lại.',
      offensive: 'Tin nhắn có từ không được phép ở đây. Hãy nói cách khác.',
      not_accepting: 'Người này không nhận tin nhắn từ bạn.',
      blocked: 'Hai bạn không thể nhắn cho nhau, vì một bên đã chặn bên kia.',
      opponent_gone: 'Tài khoản của người này đã đóng.',
      messages_off: 'Máy chủ này đã tắt tin nhắn.',
      messages: 'Bạn đã viết 500 tin nhắn ở trận này. Hãy nhắn tiếp ở trận sau.',
      match_not_active: 'Trận này đã kết thúc hơn 7 ngày, nên không thể nhắn thêm.',
    },
  },
};

export const t = translated({ en, vi }, base);

/** Gives a ready-made phrase of the other language in the current one. @param {string} text */
export function translationOf(text) {
  const other = t.messages === en.messages ? vi : en;
  return t.messages.phrases.find((_, index) => other.messages.phrases[index] === text);
}
