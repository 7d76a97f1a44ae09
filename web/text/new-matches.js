import { t as base } from './common.js';
import { translated } from './language.js';

const en = {
  newMatches: {
    title: 'New matches',
    about: 'Each new match starts from this choice, also against a bot. You can still change it for one match.',
    byClock: 'Go by the clock',
    clocks: 'With 8 hours or more a move you are asked only to lead, and otherwise for every card.',
    forced: 'Except when only one is legal',
    save: 'Save',
    saved: 'Your choice is saved.',
  },
};

/** @type {typeof en} */
const vi = {
  newMatches: {
    title: 'Trận mới',
    about: 'Mỗi trận mới, kể cả với máy, bắt đầu với lựa chọn này. Bạn vẫn có thể đổi cho từng trận.',
    byClock: 'Tùy theo thời gian',
    clocks: 'Từ 8 giờ mỗi lượt trở lên, bạn chỉ được hỏi khi ra bài. Các trận khác bạn tự đánh mọi lá.',
    forced: 'Trừ khi chỉ có một lá hợp lệ',
    save: 'Lưu',
    saved: 'Đã lưu lựa chọn của bạn.',
  },
};

export const t = translated({ en, vi }, base);
