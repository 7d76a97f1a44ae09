-- When a node last found that no move can be stored.
ALTER TABLE heartbeat ADD doubted_at timestamptz;

-- State: the matches whose logs are not sound, and which the operator has taken out of service. Their events stay, and
-- they have no row in `matches`.
CREATE TABLE set_aside (
    match_id uuid PRIMARY KEY,
    at       timestamptz NOT NULL DEFAULT now(),
    cause    text NOT NULL
);

-- Maps a name_key to one value for all the ways in which keyboards type that name. Real accents stay. The index is not
-- unique, because accounts that exist may already share a value.
CREATE FUNCTION typed_form(name_key text) RETURNS text LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
RETURN regexp_replace(
    -- Turkish dotless i, the comma under Romanian s and t, eth for Vietnamese d with stroke, and Persian yeh and kaf.
    translate(
        -- Turkish capital I with a dot is folded to an i with a second dot.
        replace(normalize(name_key, NFKD), U&'i\0307', 'i'),
        U&'\0131\0326\00F0\06CC\06A9', U&'i\0327\0111\064A\0643'
    ),
    -- Vietnamese puts the tone of oa, oe and uy on either vowel.
    '(o(?=.[ae])|u(?=.y))([\u0300\u0301\u0303\u0309\u0323])(.)(?![\u0300-\u036f])', '\1\3\2', 'g'
);
CREATE INDEX accounts_by_typed_form ON accounts (typed_form(name_key));
