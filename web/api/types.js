/**
 * Short names for the API's schemas. `npm run lint` generates the imported file from `openapi/openapi.json`, and no
 * browser ever loads either file.
 *
 * @import {components} from '../../target/web/schema.js'
 * @typedef {components['schemas']} Schemas
 */

/**
 * @typedef {Schemas['Account']} Account
 * @typedef {Schemas['Analysis']} Analysis
 * @typedef {Schemas['Event']} MatchEvent
 * @typedef {Schemas['Fixture']} Fixture
 * @typedef {Schemas['Friend']} Friend
 * @typedef {Schemas['HeadToHead']} HeadToHead
 * @typedef {Schemas['Insights']} Insights
 * @typedef {Schemas['League']} League
 * @typedef {Schemas['Login']} Login
 * @typedef {Schemas['Match']} Match
 * @typedef {Schemas['MatchPlayer']} MatchPlayer
 * @typedef {Schemas['Message']} Message
 * @typedef {Schemas['ModerationAction']} ModerationAction
 * @typedef {Schemas['NamedPlayer']} NamedPlayer
 * @typedef {Schemas['Opponent']} Opponent
 * @typedef {Schemas['PersonalToken']} PersonalToken
 * @typedef {Schemas['Plan']} Plan
 * @typedef {Schemas['PlayReview']} PlayReview
 * @typedef {Schemas['Player']} Player
 * @typedef {Schemas['PlayerHistory']} PlayerHistory
 * @typedef {Schemas['PlayerStats']} PlayerStats
 * @typedef {Schemas['Preferences']} Preferences
 * @typedef {Schemas['Rank']} Rank
 * @typedef {Schemas['RatingChange']} RatingChange
 * @typedef {Schemas['Record']} MatchRecord
 * @typedef {Schemas['Report']} Report
 * @typedef {Schemas['ServerInfo']} ServerInfo
 * @typedef {Schemas['Settings']} Settings
 * @typedef {Schemas['Standing']} Standing
 * @typedef {Schemas['Tokens']} Tokens
 * @typedef {Schemas['Usage']} Usage
 * @typedef {Schemas['Webhook']} Webhook
 * @typedef {Schemas['You']} You
 */

/**
 * One page of any list.
 *
 * @template T
 * @typedef {Omit<Schemas['MatchList'], 'items'> & {items: T[]}} Page
 */

/**
 * The API has one flat `Event`, in which most fields are optional. This narrows it to one `type`, with the fields that
 * such an event always has.
 *
 * @template {string} Type
 * @template {keyof MatchEvent} Fields
 * @typedef {MatchEvent & {type: Type} & Required<Pick<MatchEvent, Fields>>} EventOf
 */

/**
 * @typedef {EventOf<'dealt', 'hand_number' | 'dealer' | 'deals'>} Dealt
 * @typedef {EventOf<'played', 'hand_number' | 'seat' | 'card'>} Played
 */

export {};
