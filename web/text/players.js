/** @import {HeadToHead} from '../api/types.js' */
import { t as base } from './offers.js';
import { translated } from './language.js';

const en = {
  leaders: {
    title: 'Leaderboard',
    empty: 'Nobody has played a rated match yet.',
    find: 'Find a player',
    search: 'Search',
    notFound: 'No player has such a name.',
    provisional: 'Provisional',
    about: 'These ratings rest on fewer than 10 rated matches, so they rank after the others.',
  },
  player: {
    standing: (rating = 0, provisional = false) => `Rating ${rating}${provisional ? ' (provisional)' : ''}`,
    unrated: 'Not rated',
    since: (date = '') => `Joined ${date}`,
    ratedMatches: (count = 0) => (count === 1 ? '1 rated match' : `${count} rated matches`),
    stats: 'Stats',
    figures: {
      matches: 'Matches',
      wins: 'Won',
      losses: 'Lost',
      draws: 'Drawn',
      tricksPerHand: 'Tricks a hand',
      sweeps_made: 'Sweeps',
      current_win_streak: 'Wins in a row',
      best_win_streak: 'Best run',
    },
    /** @param {HeadToHead} tally */
    versus: ({ wins, losses, draws }) => `Against this player you have won ${wins}, lost ${losses} and drawn ${draws}.`,
    rating: 'Rating',
    chart: (from = 0, to = 0, low = 0, high = 0) => `Rating from ${from} to ${to}; lowest ${low}, highest ${high}`,
    matches: 'Past matches',
    noMatches: 'No finished match yet.',
    csv: 'Download as CSV',
    block: (name = '') => ({
      title: `Block ${name}?`,
      warning: 'You will not be able to challenge or meet each other. You can undo it here.',
      yes: 'Block',
    }),
    blocked: 'You have blocked this player.',
    unblock: 'Unblock',
    erased: 'This account was erased.',
    publicOnly: 'Private matches, such as those by invite link, are not counted here.',
  },
};

/** @type {typeof en} */
const vi = {
  leaders: {
    title: 'Bảng xếp hạng',
    empty: 'Chưa có ai chơi trận xếp hạng.',
    find: 'Tìm người chơi',
    search: 'Tìm',
    notFound: 'Không có ai tên như vậy.',
    provisional: 'Tạm tính',
    about: 'Các hệ số này chưa đủ 10 trận xếp hạng, nên được xếp sau những người khác.',
  },
  player: {
    standing: (rating, provisional) => `Hệ số ${rating}${provisional ? ' (tạm tính)' : ''}`,
    unrated: 'Chưa xếp hạng',
    since: (date) => `Tham gia ${date}`,
    ratedMatches: (count) => `${count} trận xếp hạng`,
    stats: 'Thống kê',
    figures: {
      matches: 'Số trận',
      wins: 'Thắng',
      losses: 'Thua',
      draws: 'Hòa',
      tricksPerHand: 'Nước mỗi ván',
      sweeps_made: 'Ván ăn trọn',
      current_win_streak: 'Chuỗi thắng',
      best_win_streak: 'Chuỗi dài nhất',
    },
    versus: ({ wins, losses, draws }) => `Gặp người này, bạn thắng ${wins}, thua ${losses} và hòa ${draws}.`,
    rating: 'Hệ số',
    chart: (from, to, low, high) => `Hệ số từ ${from} đến ${to}; thấp nhất ${low}, cao nhất ${high}`,
    matches: 'Các trận đã chơi',
    noMatches: 'Chưa có trận nào kết thúc.',
    csv: 'Tải về dạng CSV',
    block: (name) => ({
      title: `Chặn ${name}?`,
      warning: 'Hai bạn sẽ không thể thách đấu hay gặp nhau. Bạn có thể bỏ chặn ngay tại đây.',
      yes: 'Chặn',
    }),
    blocked: 'Bạn đã chặn người chơi này.',
    unblock: 'Bỏ chặn',
    erased: 'Tài khoản này đã bị xóa.',
    publicOnly: 'Trận riêng tư, như trận qua liên kết mời, không được tính ở đây.',
  },
};

export const t = translated({ en, vi }, base);
