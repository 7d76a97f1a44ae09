import { t as base } from './table.js';
import { translated } from './language.js';

const en = {
  check: {
    start: 'Check this deal',
    passed: 'The deal checks out',
    failed: 'The deal could not be confirmed',
    steps: {
      secret: ['The revealed secret fits the commitment.', 'The revealed secret does not fit the commitment.'],
      deals: ['Shuffling again here gives the same hands.', 'Shuffling again here gives other hands.'],
      plays: ['Every card played was dealt to its player.', 'A card was played that its player was not dealt.'],
      noted: [
        'The commitment is the one that this browser noted.',
        'The commitment is not the one that this browser noted.',
      ],
      entropy: ['The shuffle used this browser’s random text.', 'The shuffle did not use this browser’s random text.'],
      seen: ['The cards that this browser noted in play agree.', 'The cards that you saw in play were others.'],
    },
    verdicts: {
      unpicked:
        'The server did not pick these cards: it was bound to its secret before your browser added chance of its own.',
      unpickedForCreator:
        'The server did not pick these cards, provided that your opponent was a bot or is independent of whoever runs the server.',
      fixed:
        'The cards were fixed when the match began. You were seated before you saw the commitment, so this does not show that the server did not pick them.',
      redrawn:
        'The cards were fixed when the match began. The server used another commitment than the one that it had just shown, as it does after an outage or when you open two matches at once. So this does not show that it did not pick them.',
      unnoted:
        'The cards were fixed when the match began, if this is the commitment that it showed then. This browser noted none, so it cannot show that the server did not pick them.',
      failed: 'Do not trust this record. Keep the values below, and ask whoever runs the server.',
    },
    unseen: 'This browser has no note of the cards in play, so it could not compare them with the record.',
    limit: 'No check can prove that whoever runs the server kept the cards secret.',
    values: 'The values',
    commitment: 'Commitment',
    secret: 'Secret',
    entropyOf: (name = '') => `Random text of ${name}`,
  },
  review: {
    title: 'Review',
    back: 'Previous card',
    forward: 'Next card',
    analysing: 'Judging the cards…',
    own: { costliest: 'Your costliest cards', noneCostly: 'None of your cards was costly.' },
    anyone: { costliest: 'The costliest cards', noneCostly: 'No card was costly.' },
    par: (tricks = '') => `Tricks with open hands and best play: ${tricks}.`,
    verdicts: {
      mistake: 'A mistake',
      unpunished: 'A mistake that went unpunished',
      unlucky: 'Bad luck',
      planned: 'The plan’s doing',
    },
    sound: 'A sound card.',
    better: 'On what could be seen,',
    margin: (tricks = '') => `was better, by ${tricks} ${tricks === '1' ? 'trick' : 'tricks'} on average.`,
    cost: (tricks = 0) => `Here it cost ${tricks === 1 ? 'a trick' : `${tricks} tricks`}.`,
    costNothing: 'Here it happened to cost nothing.',
    unlucky: (tricks = 0) =>
      `It was sound on what could be seen. As the cards lay, ${tricks === 1 ? 'a trick' : `${tricks} tricks`} more could be had with`,
    line: {
      start: 'Play it out',
      leave: 'Back to the match',
      title: 'Best play by both.',
      with: 'With',
      youTake: (tricks = 0) => `you take ${tricks} of the ten tricks.`,
      takes: (name = '', tricks = 0) => `${name} takes ${tricks} of the ten tricks.`,
      only: (tricks = 0) => `it is ${tricks}.`,
    },
    legend:
      '? marks a mistake, on what its player could see. −1 is a trick lost as the cards lay, which without ? was bad luck.',
  },
};

/** @type {typeof en} */
const vi = {
  check: {
    start: 'Kiểm tra chia bài',
    passed: 'Bài chia khớp',
    failed: 'Không xác nhận được bài chia',
    steps: {
      secret: ['Khóa bí mật khớp với mã cam kết.', 'Khóa bí mật không khớp với mã cam kết.'],
      deals: ['Xáo lại tại đây cho ra đúng bài đã chia.', 'Xáo lại tại đây cho ra bài khác.'],
      plays: ['Mọi lá đã đánh đều thuộc bài của người đánh.', 'Có lá đã đánh không thuộc bài của người đánh.'],
      noted: [
        'Mã cam kết đúng là mã trình duyệt này đã ghi lại.',
        'Mã cam kết khác với mã trình duyệt này đã ghi lại.',
      ],
      entropy: [
        'Việc xáo bài có dùng chuỗi ngẫu nhiên của trình duyệt này.',
        'Việc xáo bài không dùng chuỗi ngẫu nhiên của trình duyệt này.',
      ],
      seen: ['Những lá bài mà trình duyệt này ghi lại khi chơi đều khớp.', 'Những lá bạn thấy khi chơi không khớp.'],
    },
    verdicts: {
      unpicked: 'Máy chủ không sắp bài: nó đã cam kết khóa bí mật trước khi trình duyệt của bạn góp phần ngẫu nhiên.',
      unpickedForCreator:
        'Máy chủ không sắp bài, với điều kiện đối thủ của bạn là máy hoặc không liên quan đến người vận hành máy chủ.',
      fixed:
        'Bài đã được ấn định từ đầu trận. Bạn vào bàn trước khi thấy mã cam kết, nên điều này không chứng minh máy chủ không sắp bài.',
      redrawn:
        'Bài đã được ấn định từ đầu trận. Máy chủ đã dùng mã cam kết khác với mã vừa đưa ra, như vẫn xảy ra sau sự cố hoặc khi bạn mở hai trận cùng lúc. Vì vậy điều này không chứng minh máy chủ không sắp bài.',
      unnoted:
        'Bài đã được ấn định từ đầu trận, nếu đây đúng là mã cam kết lúc đó. Trình duyệt này không ghi lại mã nào, nên không chứng minh được máy chủ không sắp bài.',
      failed: 'Đừng tin biên bản này. Hãy giữ các giá trị bên dưới và hỏi người vận hành máy chủ.',
    },
    unseen: 'Trình duyệt này không lưu các lá bài lúc chơi, nên không đối chiếu được chúng với biên bản.',
    limit: 'Không phép kiểm tra nào chứng minh được người vận hành máy chủ đã giữ kín bài.',
    values: 'Các giá trị',
    commitment: 'Mã cam kết',
    secret: 'Khóa bí mật',
    entropyOf: (name) => `Chuỗi ngẫu nhiên của ${name}`,
  },
  review: {
    title: 'Xem lại',
    back: 'Lá trước',
    forward: 'Lá sau',
    analysing: 'Đang phân tích…',
    own: { costliest: 'Những lá bạn thiệt nhất', noneCostly: 'Bạn không đánh hớ lá nào.' },
    anyone: { costliest: 'Những lá thiệt nhất', noneCostly: 'Không có lá nào đánh hớ.' },
    par: (tricks) => `Số nước nếu ngửa bài và đánh tối ưu: ${tricks}.`,
    verdicts: {
      mistake: 'Đánh sai',
      unpunished: 'Đánh sai nhưng gặp may',
      unlucky: 'Không may',
      planned: 'Do bài đặt trước',
    },
    sound: 'Đánh vậy là hợp lý.',
    better: 'Theo những gì thấy được,',
    margin: (tricks) => `tốt hơn trung bình ${tricks} nước.`,
    cost: (tricks) => `Lần này mất ${tricks} nước.`,
    costNothing: 'Lần này không mất gì.',
    unlucky: (tricks) => `Đánh vậy là hợp lý. Ngửa bài mới biết có thể ăn thêm ${tricks} nước bằng`,
    line: {
      start: 'Đánh thử',
      leave: 'Về trận thật',
      title: 'Khi hai bên đánh tối ưu.',
      with: 'Với',
      youTake: (tricks) => `bạn ăn ${tricks} trong mười nước.`,
      takes: (name, tricks) => `${name} ăn ${tricks} trong mười nước.`,
      only: (tricks) => `thì được ${tricks}.`,
    },
    legend:
      '? là lá đánh sai, theo những gì người đánh thấy được. −1 là một nước bị mất khi ngửa bài; nếu không kèm ? thì chỉ là không may.',
  },
};

export const t = translated({ en, vi }, base);
