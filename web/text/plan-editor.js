import { t as base } from './plans.js';
import { translated } from './language.js';

const en = {
  editor: {
    hints: {
      leads: 'Tap cards in the order to lead them. Once one loses its trick, you are asked again.',
      discards: 'Tap cards in the order to throw them when you cannot follow suit.',
      replies: 'Tap a card that your opponent may lead.',
    },
    replyWith: (card = '') => `Now tap your reply to the ${card}.`,
    onlyIfLegal: 'A card of another suit is played only if you can no longer follow.',
    thisTurn: 'The card of this turn is still yours to play.',
    clear: 'Clear',
    handOver: 'That hand is over, so its plan was not saved.',
    movedOn: 'The match has moved on. Check the plan and try again.',
  },
};

/** @type {typeof en} */
const vi = {
  editor: {
    hints: {
      leads: 'Chạm các lá theo thứ tự muốn ra. Khi một lá thua nước, bạn sẽ được hỏi lại.',
      discards: 'Chạm các lá theo thứ tự muốn bỏ khi bạn hết chất.',
      replies: 'Chạm một lá mà đối thủ có thể ra.',
    },
    replyWith: (card) => `Giờ hãy chạm lá bạn sẽ đáp lại ${card}.`,
    onlyIfLegal: 'Lá khác chất chỉ được đánh nếu lúc đó bạn đã hết chất.',
    thisTurn: 'Lượt này bạn vẫn phải tự đánh.',
    clear: 'Xóa hết',
    handOver: 'Ván đó đã xong, nên bài đặt trước không được lưu.',
    movedOn: 'Trận đấu đã đi tiếp. Hãy xem lại rồi thử lại.',
  },
};

export const t = translated({ en, vi }, base);
