import { t as base } from './common.js';
import { translated } from './language.js';

const en = {
  waiting: {
    forAnyone: 'Waiting for an opponent',
    sendLink: 'Send this link. The cards are dealt when your opponent sits down.',
    localOnly:
      'This address works on this computer only. To invite somebody else, start the server with PREFERENCE_LISTEN=0.0.0.0:8080 and open the table by its network address.',
    orCode: 'Or read out the code',
    share: 'Share the link',
    closesIn: 'Closes in',
    about: (name = '') => `About ${name}`,
    withdraw: 'Withdraw',
    invites: (name = '') => `${name} invites you to play`,
    challenges: (name = '') => `${name} challenges you`,
    sit: 'Take your seat',
    accept: 'Accept',
    decline: 'Decline',
    asGuest: 'You will play as a guest.',
    signInFirst: 'Sign in first',
    ended: {
      withdrawn: 'The offer was withdrawn',
      declined: 'The challenge was declined',
      expired: 'Nobody joined in time',
    },
    unanswered: 'The challenge was not answered in time',
    invite: 'An invite',
    closed: 'This seat is no longer open',
    askAgain: 'Ask your friend for a new link.',
    yours: 'Is this your match?',
    ratedNeedsAccount: 'This match is rated, so it needs an account with a name and a password.',
    register: 'Create an account',
  },
};

/** @type {typeof en} */
const vi = {
  waiting: {
    forAnyone: 'Đang chờ đối thủ',
    sendLink: 'Hãy gửi liên kết này. Bài được chia ngay khi đối thủ vào bàn.',
    localOnly:
      'Địa chỉ này chỉ dùng được trên máy này. Để mời người khác, hãy chạy máy chủ với PREFERENCE_LISTEN=0.0.0.0:8080 rồi mở bàn chơi bằng địa chỉ mạng của máy.',
    orCode: 'Hoặc đọc mã',
    share: 'Chia sẻ liên kết',
    closesIn: 'Hết hạn sau',
    about: (name) => `Xem trang của ${name}`,
    withdraw: 'Hủy bàn',
    invites: (name) => `${name} mời bạn chơi bài`,
    challenges: (name) => `${name} thách đấu bạn`,
    sit: 'Vào bàn',
    accept: 'Nhận lời',
    decline: 'Từ chối',
    asGuest: 'Bạn sẽ chơi với tư cách khách.',
    signInFirst: 'Đăng nhập trước',
    ended: { withdrawn: 'Bàn đã bị hủy', declined: 'Lời thách đấu đã bị từ chối', expired: 'Không ai vào bàn kịp giờ' },
    unanswered: 'Lời thách đấu không được trả lời kịp',
    invite: 'Lời mời',
    closed: 'Ghế này không còn trống',
    askAgain: 'Hãy xin bạn mình một liên kết mới.',
    yours: 'Đây là trận của bạn?',
    ratedNeedsAccount: 'Đây là trận xếp hạng, nên cần tài khoản có tên và mật khẩu.',
    register: 'Tạo tài khoản',
  },
};

export const t = translated({ en, vi }, base);
