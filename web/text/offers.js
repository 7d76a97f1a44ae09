import { t as base } from './common.js';
import { translated } from './language.js';

const en = {
  offers: {
    invite: {
      title: 'Invite link',
      short: 'Play with a friend',
      about:
        'Only somebody with your link can sit down. The match counts in your stats and your record against each other.',
      submit: 'Make the link',
    },
    quick: {
      title: 'Quick match',
      short: 'Meet whoever is waiting',
      about: 'You meet a player who chose the same terms, or wait for one.',
      submit: 'Find an opponent',
    },
    challenge: {
      title: 'Challenge',
      short: 'Name your opponent',
      about: 'The match starts when they accept.',
      submit: 'Send the challenge',
    },
    open: { title: 'Open a table', about: 'It shows in the lobby, and anybody may sit down.', submit: 'Open it' },
    opponent: 'Opponent’s username',
    length: 'Length',
    clock: 'Clock',
    reserve: 'Reserve time',
    vacation: 'Allow vacations',
    vacationHint: 'A player who is on vacation has their clock stopped.',
    rated: 'Rated',
    ratedHint: 'Changes both ratings. Needs a clock and more than one hand.',
    private: 'Private',
    privateHint: 'Nobody can watch, and it counts nowhere: in no stats, rating or record against each other.',
    refusals: {
      opponent: 'No other player has that name.',
      own_match: 'You cannot challenge yourself.',
      bank_seconds: 'Reserve time needs a clock.',
      rated: 'A match against a bot cannot be rated.',
      rated_without_clock: 'A rated match needs a clock.',
      rated_single_hand: 'A rated match needs more than one hand.',
      rated_private: 'A rated match cannot be private.',
    },
  },
};

/** @type {typeof en} */
const vi = {
  offers: {
    invite: {
      title: 'Liên kết mời',
      short: 'Chơi với bạn bè',
      about:
        'Chỉ người có liên kết của bạn mới vào được. Trận được tính vào thống kê và thành tích đối đầu của hai bạn.',
      submit: 'Tạo liên kết',
    },
    quick: {
      title: 'Ghép nhanh',
      short: 'Gặp người đang chờ',
      about: 'Bạn sẽ gặp người chọn cùng thể thức, hoặc chờ đến khi có.',
      submit: 'Tìm đối thủ',
    },
    challenge: {
      title: 'Thách đấu',
      short: 'Tự chọn đối thủ',
      about: 'Trận đấu bắt đầu khi đối thủ nhận lời.',
      submit: 'Gửi lời thách đấu',
    },
    open: { title: 'Mở bàn mới', about: 'Bàn sẽ hiện ở sảnh và ai cũng có thể vào chơi.', submit: 'Mở bàn' },
    opponent: 'Tên đối thủ',
    length: 'Độ dài trận',
    clock: 'Thời gian',
    reserve: 'Giờ dự trữ',
    vacation: 'Cho phép nghỉ phép',
    vacationHint: 'Đồng hồ của người đang nghỉ phép sẽ dừng.',
    rated: 'Tính xếp hạng',
    ratedHint: 'Hệ số của cả hai sẽ thay đổi. Cần tính giờ và từ hai ván trở lên.',
    private: 'Riêng tư',
    privateHint: 'Không ai xem được, và không tính vào đâu cả: thống kê, hệ số hay thành tích đối đầu.',
    refusals: {
      opponent: 'Không có người chơi nào khác mang tên đó.',
      own_match: 'Bạn không thể tự thách đấu mình.',
      bank_seconds: 'Giờ dự trữ chỉ dùng được khi có tính giờ.',
      rated: 'Trận với máy không tính xếp hạng được.',
      rated_without_clock: 'Trận xếp hạng cần có tính giờ.',
      rated_single_hand: 'Trận xếp hạng cần từ hai ván trở lên.',
      rated_private: 'Trận xếp hạng không được để riêng tư.',
    },
  },
};

export const t = translated({ en, vi }, base);
