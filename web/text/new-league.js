import { t as leagues } from './leagues.js';
import { translated } from './language.js';

const en = {
  newLeague: {
    name: 'Name of the league',
    days: 'Ends within',
    hands: 'Each match',
    clock: 'Clock',
    reserve: 'Reserve time',
    scoring: 'Who wins a match',
    vacation: 'Allow vacations',
    vacationHint: 'A vacation stops a player’s clocks, but never moves the league’s end.',
    rated: 'Rated',
    ratedHint: 'Its matches change ratings. Needs a clock, and guests cannot join.',
    listed: 'Public',
    listedHint: 'It is listed for everybody to see and join. Otherwise it takes the link.',
    submit: 'Make the league',
    aboutSeason:
      'It has the same settings and no players yet. This season’s players see it under Leagues, and join if they wish. Those who have notifications on are told.',
    openSeason: 'Open it',
    refusals: {
      too_short: 'Give the league a name of at least 2 characters.',
      too_long: 'A league’s name may have 60 characters. Shorten it.',
      character: 'The name has an invisible control character. Type it again.',
      offensive: 'That name has a word that is not allowed here. Choose another.',
      leagues: 'You organise 10 leagues that are open or running. Cancel one, or let one finish.',
      rated_without_clock: 'A rated league needs a clock.',
    },
  },
};

/** @type {typeof en} */
const vi = {
  newLeague: {
    name: 'Tên giải',
    days: 'Kết thúc trong',
    hands: 'Mỗi trận',
    clock: 'Thời gian',
    reserve: 'Giờ dự trữ',
    scoring: 'Cách tính thắng thua',
    vacation: 'Cho phép nghỉ phép',
    vacationHint: 'Nghỉ phép dừng đồng hồ của người chơi, nhưng không lùi ngày kết thúc giải.',
    rated: 'Tính xếp hạng',
    ratedHint: 'Các trận làm thay đổi hệ số. Cần tính giờ, và khách không tham gia được.',
    listed: 'Công khai',
    listedHint: 'Ai cũng thấy và tham gia được. Nếu không, phải có liên kết.',
    submit: 'Tạo giải',
    aboutSeason:
      'Mùa mới giữ nguyên thể thức và chưa có ai. Người chơi mùa này sẽ thấy nó trong mục Giải đấu, và tham gia nếu muốn. Ai đã bật thông báo sẽ được báo.',
    openSeason: 'Mở mùa mới',
    refusals: {
      too_short: 'Hãy đặt tên giải từ 2 ký tự trở lên.',
      offensive: 'Tên này có từ không được phép ở đây. Hãy chọn tên khác.',
      too_long: 'Tên giải chỉ được dài 60 ký tự. Hãy rút ngắn lại.',
      character: 'Tên có ký tự điều khiển vô hình. Hãy gõ lại.',
      leagues: 'Bạn đang tổ chức 10 giải chưa kết thúc. Hãy hủy một giải, hoặc chờ một giải xong.',
      rated_without_clock: 'Giải xếp hạng cần có tính giờ.',
    },
  },
};

export const t = translated({ en, vi }, leagues);
