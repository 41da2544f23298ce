//! English words. Lists are in lower case, and constants that end in `_PATTERN` are regular expressions.

// On the page.

/// A button with one of these in its name or icon puts something on the clipboard.
pub const COPY: &[&str] = &["copy"];
/// A box with one of these in its name ticks other boxes.
pub const SELECT_ALL: &[&str] = &["all"];
/// The whole name of a button that steps a number.
pub const STEPPER_NAMES: &[&str] = &["up", "down"];
/// The start of such a name.
pub const STEPPER_PREFIXES: &[&str] = &["incre", "decre"];
/// A field with one of these in its label asks for an earlier value again.
pub const REPEATED_FIELD: &[&str] = &["confirm", "repeat", "again", "verify", "retype", "confirmation"];
/// Words of a label that are left out of its variable's name.
pub const LABEL_FILLERS: &[&str] = &["your", "the", "please", "enter"];
/// A text with one of these in it is a time that keeps changing.
pub const RELATIVE_TIME: &[&str] = &[" ago"];
/// A text that may be the result of a step.
pub const SUCCESS_PATTERN: &str = concat!(
    r"(?i)\b(saved|sent|thanks?|success(ful(ly)?)?|done|created|updated|added|deleted|removed|submitted",
    r"|complete(d)?|confirmed|placed|received)\b",
);
/// A text that is shown only while the page is busy.
pub const PROGRESS_PATTERN: &str = r"(?i)(…|\.\.\.)$|^(\w+ing|please wait)$|^loading\b";
/// The names of days, months and halves of the day.
pub const DATE_WORD_PATTERN: &str = concat!(
    r"\b(?:(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?",
    r"|Aug(?:ust)?|Sep(?:tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?|[AP]M)\b",
);
/// What may follow the digits of a time.
pub const TIME_SUFFIX_PATTERN: &str = r" [ap]\.?m\b\.?";

// In the narration.

/// Words that name nothing on a page.
pub const STOP_WORDS: &[&str] = &[
    "a", "an", "the", "and", "or", "of", "to", "for", "from", "by", "in", "on", "at", "as", "is", "it", "its", "this",
    "that", "with", "then", "i", "we", "my", "our", "now", "so", "be", "into", "called", "named", "click", "select",
    "choose", "pick", "open", "press", "set", "find", "move", "go", "s", "up", "off",
];
pub const DEFINITE_ARTICLE: &str = "the";
/// The word after one of these is a verb.
pub const BEFORE_VERB: &[&str] = &["and", "then", "i", "we"];
/// These may stand between a noun and a name, as in "the entry for Toner".
pub const NOUN_LINKS: &[&str] = &["called", "named", "for"];
/// After the article, these mean the head of a list.
pub const FIRST: &[&str] = &["first", "1st", "top", "topmost", "latest", "newest", "oldest"];
/// And these its end.
pub const LAST: &[&str] = &["last", "bottom", "bottommost", "final", "latest", "newest", "oldest"];
/// Unless one of these follows, as in "the first name".
pub const NOT_LIST_ITEMS: &[&str] =
    &["name", "time", "day", "of", "left", "right", "bar", "menu", "tab", "field", "box", "column", "page"];
/// The person means all rows, however many there are.
pub const ALL_ROWS: &[&str] = &["all", "every", "each", "everything", "everyone", "them"];
/// A step's title has this word whichever row it is about.
pub const ROW: &str = "row";

/// These begin a new clause.
pub const CLAUSE_STARTS: &[&str] = &["and", "then"];
/// These alone are no clause, and join the one that follows.
pub const CLAUSE_LINKS: &[&str] = &["and", "then", "now", "so", "okay", "next"];
/// A clause with this word goes on past its first comma.
pub const CONDITION: &str = "if";
/// A comma after one of these does not end the clause.
pub const BEFORE_INNER_COMMA: &[&str] = &["says", "shows", "oops", "this"];
/// The start of a clause that can go without changing what it asks for.
pub const FILLER_PATTERN: &str = concat!(
    r"(?i)^(?:(?:and|then|now|so|okay|ok|next|first|finally|um+|uh+|let's|let me",
    r"|(?:I|we)(?:'m| am|'re| are|'ll| will)?(?: going to| want to| need to)?),? )+",
);

/// The verbs that people use for each kind of step.
pub mod verbs {
    pub const FILL: &[&str] = &["type", "enter", "write", "fill", "put"];
    pub const SELECT: &[&str] = &["choose", "pick", "select"];
    pub const CHECK: &[&str] = &["tick", "check", "untick", "box", "mark"];
    pub const CLICK: &[&str] = &["click", "press", "hit", "button", "open", "close"];
    pub const UPLOAD: &[&str] = &["attach", "upload"];
    pub const EXTRACT: &[&str] = &["copy"];
    pub const DRAG: &[&str] = &["drag", "move"];
}

/// Clauses that ask for something. Case is ignored, and the first group holds what is asked for.
pub mod cues {
    pub const EACH_PATTERN: &str = concat!(
        r"\b(?:do|repeat) (?:this|that|it|the same|so)(?: thing| again)? (?:for|with|on|to) ",
        r"(?:each|every|all|the (?:rest|others))\b|^(?:\w+ )?for (?:each|every) ",
    );
    pub const SKIP_ITEM_PATTERN: &str = concat!(
        r"\bif\b.*\b(?:no|not|isn't|hasn't|doesn't|lacks)\b.*\b(?:skip|leave|ignore|pass over)\b",
        r"|\b(?:skip|leave|ignore)\b.*\b(?:without|(?:with|has|have|is) no|n't have)\b",
    );
    pub const MISTAKE_PATTERN: &str = concat!(
        r"\b(?:w?h?oops|(?:ignore|scratch|forget|undo) (?:that|this)\W*$|ignore that|never ?mind",
        r"|(?:that was|that's) (?:a mistake|wrong))",
    );
    pub const EXPECT_TEXT_PATTERN: &str = concat!(
        r"\b(?:make sure|check|verify|ensure|should|must)\b.*?",
        r"\b(?:says?|shows?|reads?|displays?|see)\b (?:that |as )?(.+)",
    );
    pub const EXPECT_PATTERN: &str = r"\b(?:make sure|verify|ensure) (.+)";
    pub const NAME_PATTERN: &str =
        r"\b(?:call|name) (?:this|that)(?: one| value| field| variable)? (?:the |an? |my |our )?(.+)";
    pub const VARIES_PATTERN: &str = concat!(
        r"\b(?:changes?|differs?|is different|be different|varies|vary)\b.*\b(?:every|each|from run|next time)",
        r"|\b(?:this|that|it) (?:varies|is a variable)",
    );
    /// What is done in another case makes no step optional.
    pub const ALTERNATIVE_PATTERN: &str = r"\bif\b.*\b(?:instead|otherwise|there(?: is|'s) no|isn't|is not)\b";
    pub const OPTIONAL_PATTERN: &str = concat!(
        r"^(?:\w+ ){0,2}if\b.*\b(?:appears?|shows? up|pops? up|comes? up|there is|there's|you see|asks)\b",
        r"|\b(?:is optional|not always there|only sometimes)",
    );
    pub const GOAL_PATTERN: &str =
        r"\b(?:going to|want to|need to|let me show|show you|how to|how I|(?:the|this) (?:task|goal))\b";
}

/// Clauses that ask for something around the clicks. Case is ignored.
pub mod instructions {
    use mynah_model::Test;

    pub const REMEMBER_PATTERN: &str = concat!(
        r"\b(?:skip|leave out|ignore|except|not|don't|never)\b.*\b(?:already|before|earlier|twice|again|last (?:time|week|month))\b",
        r"|\bonly (?:\w+ ){0,2}new\b",
    );
    /// Holds the name of what a row is known by.
    pub const KEY_PATTERN: &str = r"\bby (?:its |their |the )?(.+)";
    /// Holds the path.
    pub const SAVE_PATTERN: &str = r#"\b(?:save|store|keep|put|file)\b.* (?:as|to|in|under) ["“]?([^"“”]*?[^\s"“”]\.[a-z][a-z\d]{1,4})["”]?[.,;]?$"#;
    /// Holds the figure, the words for the test, and the limit.
    pub const MESSAGE_PATTERN: &str = concat!(
        r"\b(?:(?:tell|notify|alert|warn|e?mail|message|ping) (?:me|us)|let (?:me|us) know|send (?:me |us )?an? \w+)\b.*?",
        r"\b(?:if|when|whenever) (.+?) (over|above|more than|greater than|exceeds?|under|below|less than|at least|at most) (\S*\d\S*?)[.,;]?(?: |$)",
    );
    pub const TESTS: &[(&str, Test)] = &[
        ("under", Test::Under),
        ("below", Test::Under),
        ("less than", Test::Under),
        ("at least", Test::AtLeast),
        ("at most", Test::AtMost),
    ];
    /// The rows that are meant, and those that are not.
    pub const ONLY_PATTERN: &str = r"\bonly (?:for |on |do |if |when |the |those )|\b(?:each|every|all) .*\b(?:that|which|who|whose|where|marked|with)\b";
    pub const EXCEPT_PATTERN: &str = r"\b(?:skip|except|leave out|unless)\b";
    pub const NEGATION_PATTERN: &str = r"\b(?:not|no)\b|n't\b";
    /// Another case than the one that is shown.
    pub const OTHER_CASE_PATTERN: &str = r"\b(?:if|unless|instead|otherwise)\b";
    pub const TIMES_PATTERN: &str =
        r"\b(?:each|every) (?:morning|evening|night|hour|day|week|month|\w+day)\b|\b(?:daily|weekly|monthly) at\b";
    /// Anything else that asks for more than the clicks show.
    pub const ASKS_PATTERN: &str = concat!(
        r"\b(?:skip|except|never|don't|do not|until|only (?:if|when|for|those|the ones)|(?:tell|notify|alert|warn|remind) (?:me|us)",
        r"|let (?:me|us) know|(?:send|e?mail) (?:me|us)|(?:last|next) (?:week|year|quarter)|days? ago)\b",
    );
    pub const LINES: &[&str] = &["line", "lines", "position"];
    /// Words for a day, each with the `month` and `offset` of the days that it may mean.
    pub const DAYS: &[(&str, Option<i32>, i32)] = &[
        ("yesterday", None, -1),
        ("tomorrow", None, 1),
        ("today", None, 0),
        ("last month", Some(-1), 0),
        ("last month", Some(0), -1),
        ("previous month", Some(-1), 0),
        ("previous month", Some(0), -1),
        ("this month", Some(0), 0),
        ("this month", Some(1), -1),
        ("next month", Some(1), 0),
        ("next month", Some(2), -1),
    ];
}

/// How spelling maps to sound.
pub mod sounds {
    /// Letters, with a plainer spelling of the same sound. They are replaced in this order.
    pub const SPELLINGS: &[(&str, &str)] = &[
        ("ph", "f"),
        ("gh", ""),
        ("x", "ks"),
        ("ce", "se"),
        ("ci", "si"),
        ("cy", "sy"),
        ("sh", "j"),
        ("tch", "j"),
        ("ge", "je"),
    ];
    /// Vowels, and letters that are as easily misheard.
    pub const VOWELS: &str = "aeiouwhy";
    /// Consonants, each with the one that it is taken for.
    pub const CONFUSED: &[(char, char)] =
        &[('c', 'k'), ('q', 'k'), ('g', 'k'), ('z', 's'), ('d', 't'), ('b', 'p'), ('v', 'f'), ('m', 'n')];
}

/// In a sentence that asks for a task. These are compared with stems, so "thank" is also "thanks".
pub mod sentences {
    pub const PLURAL_SUFFIX: char = 's';
    /// These may be left over, and change nothing.
    pub const IGNORABLE: &[&str] = &["the", "a", "an", "please", "kindly"];
    /// Before `YOU` at the start, these make a request and not a question.
    pub const POLITE_VERBS: &[&str] = &["can", "could", "would"];
    pub const YOU: &str = "you";
    /// After a comma at the end, these say nothing more.
    pub const POLITE_ENDINGS: &[&str] = &["please", "thank"];
    /// These lead up to a variable's name, as in "with reference 12".
    pub const BEFORE_LABEL: &[&str] = &["with", "and", "using"];
    /// These follow a name that was counted, as in "3 packets of".
    pub const AFTER_COUNT: &[&str] = &["of"];
    /// Words of a variable's name that a sentence leaves out.
    pub const UNSPOKEN_IN_LABEL: &[&str] = &["your"];
    /// In a value, one of these means that the sentence goes on to say more.
    pub const JOINING: &[&str] =
        &["and", "but", "not", "or", "except", "unless", "if", "then", "tomorrow", "later", "twice", "instead"];
}

pub const CONJUNCTION: &str = "and";
pub const PLURAL_ENDINGS: &[&str] = &["s", "es"];
