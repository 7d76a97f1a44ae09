import { t as base } from './common.js';
import { translated } from './language.js';

const en = {
  push: {
    offer: 'Hear when it is your turn',
    why: {
      waiting: 'You need not wait here. A notification tells you when the match starts.',
      match: 'This match may take days. A notification brings you back in time.',
      league: 'Your clocks run from the moment the league starts. A notification brings you back in time.',
    },
    turnOn: 'Notify me',
    turnOff: 'Turn off',
    notNow: 'Not now',
    failed: 'This browser could not set up notifications. A private window may not allow them.',
    states: {
      on: 'Notifications are on in this browser.',
      off: 'Notifications are off in this browser.',
      denied: 'This browser blocks notifications from this site. Allow them in its settings, and come back.',
      needsHomeScreen:
        'An iPhone or iPad notifies only apps on the Home Screen. Tap Share and then Add to Home Screen. Open the app there and sign in, which needs a name and a password.',
      insecure: 'Notifications need an address that starts with https://.',
      unsupported: 'This browser cannot receive notifications from this server.',
    },
  },
};

/** @type {typeof en} */
const vi = {
  push: {
    offer: 'Nhận tin khi đến lượt',
    why: {
      waiting: 'Bạn không cần chờ ở đây. Thông báo sẽ cho bạn biết khi trận bắt đầu.',
      match: 'Trận này có thể kéo dài nhiều ngày. Thông báo sẽ gọi bạn về kịp giờ.',
      league: 'Đồng hồ của bạn chạy ngay khi giải bắt đầu. Thông báo sẽ gọi bạn về kịp giờ.',
    },
    turnOn: 'Báo cho tôi',
    turnOff: 'Tắt',
    notNow: 'Để sau',
    failed: 'Trình duyệt này không bật được thông báo. Cửa sổ ẩn danh có thể không cho phép.',
    states: {
      on: 'Thông báo đang bật trên trình duyệt này.',
      off: 'Thông báo đang tắt trên trình duyệt này.',
      denied: 'Trình duyệt đang chặn thông báo của trang này. Hãy cho phép trong phần cài đặt rồi quay lại.',
      needsHomeScreen:
        'iPhone và iPad chỉ báo tin cho ứng dụng trên Màn hình chính. Hãy chạm Chia sẻ rồi Thêm vào MH chính. Mở ứng dụng ở đó và đăng nhập bằng tên và mật khẩu.',
      insecure: 'Thông báo cần địa chỉ bắt đầu bằng https://.',
      unsupported: 'Trình duyệt này không nhận được thông báo từ máy chủ này.',
    },
  },
};

export const t = translated({ en, vi }, base);
