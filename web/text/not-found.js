import { t as base } from './common.js';
import { translated } from './language.js';

const en = {
  notFound: {
    title: 'There is no such page',
    about: 'Check the link for a typing mistake.',
    noCode: 'This invite link has lost its code. Ask for the whole link.',
  },
};

/** @type {typeof en} */
const vi = {
  notFound: {
    title: 'Không có trang này',
    about: 'Hãy xem liên kết có bị gõ nhầm không.',
    noCode: 'Liên kết mời này bị thiếu mã. Hãy xin lại liên kết đầy đủ.',
  },
};

export const t = translated({ en, vi }, base);
