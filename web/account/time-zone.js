/**
 * Mails and quiet hours use the account's time zone, which stays UTC until a player chooses one. This returns the
 * chosen zone, or else the browser's.
 *
 * @param {{time_zone: string, quiet_from?: string, quiet_until?: string}} settings
 */
export function preferredZone({ time_zone, quiet_from, quiet_until }) {
  const isChosen = time_zone !== 'UTC' || quiet_from !== quiet_until;
  return isChosen ? time_zone : Intl.DateTimeFormat().resolvedOptions().timeZone;
}
