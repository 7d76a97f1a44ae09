export default {
  tooFast: (wait = '') => `That was too many tries. Wait ${wait} and try again.`,
  /** The keys are the API's error codes. */
  refusals: {
    offline: 'The server cannot be reached. Check your connection.',
    unavailable: 'The server is busy or restarting. Try again in a moment.',
    unauthenticated: 'You were signed out. Sign in again to go on.',
    invalid_credentials: 'That username and password do not match.',
    wrong_password: 'That is not your current password.',
    account_banned: 'This account is banned. Ask whoever runs this server.',
    registration_closed: 'This server is not taking new players that way. Sign in, or ask whoever runs it.',
    username_taken: 'That name is taken. Choose another.',
    forbidden:
      'You cannot play this match: it is meant for somebody else, one of you has blocked the other, or it is rated and one of you is a guest.',
    not_found: 'There is nothing here, or it is private. Check the link, and that you are signed in.',
    not_a_player: 'Only the players of this match can do that.',
    own_match: 'This is your own match. Somebody else must take the other seat.',
    match_not_waiting: 'This match has already started or was called off.',
    match_not_active: 'This match is over.',
    match_not_finished: 'This match has not finished yet.',
    not_your_turn: 'It is not your turn yet.',
    card_not_held: 'You do not hold that card.',
    must_follow_suit: 'You must follow the suit that was led.',
    limit_reached: 'One of you has too many matches open, or you two have played all of today’s rated matches.',
    too_large: 'That is too long. Shorten it and try again.',
    invalid_field: 'Something in the form is not right. Check it and try again.',
    other: 'Something went wrong. Try again, or reload the page.',
  },
  /** The keys are the `field` of an `invalid_field` error. */
  invalid: {
    username:
      'Use 2 to 32 letters, digits, dots, hyphens or underscores, in one alphabet, starting with a letter or digit. “me” and names that start with “bot-”, “guest-” or “deleted-” are reserved.',
    password: 'A password needs 8 to 256 characters.',
    opponent: 'No other player has that name.',
    rated: 'A rated match needs two registered players, a clock and more than one hand, and cannot be private.',
    bank_seconds: 'Reserve time needs a clock.',
    code: 'That invite is not known here. Check the link or the code.',
    name: 'Give the token a short name.',
    url: 'Give a public address that starts with https:// or http://.',
  },
};
