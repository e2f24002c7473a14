//! The built-in signs of Z. The precedences are Spivey's.

/// The infix operators of each level of precedence, loosest first, with whether they group to the right.
pub(super) const LEVELS: [(&str, bool); 15] = [
    (r"\semi \pipe \project", false),
    (r"\iff", false),
    (r"\implies", true),
    (r"\lor", false),
    (r"\land", false),
    (
        r"= \neq < > \leq \geq \in \notin \subseteq \subset \supseteq \supset \partition \prefix \suffix",
        false,
    ),
    (r"\rel \pfun \fun \pinj \inj \psurj \surj \bij", true),
    (r"\cross", false),
    (r"\mapsto", false),
    (r"\upto", false),
    (r"+ - \cup \setminus \cat", false),
    (r"* \div \mod \cap \comp \circ \filter \extract", false),
    (r"\oplus", false),
    (r"\dres \rres \ndres \nrres", false),
    ("", false),
];

// These are indices into `LEVELS`.
pub(super) const RELATIONS: usize = 5;
pub(super) const ARROWS: usize = 6;
pub(super) const CROSS: usize = 7;
pub(super) const APPLICATION: usize = LEVELS.len() - 1;

pub(super) const PREFIXES: &str =
    r"\power \power_1 \finset \finset_1 \seq \seq_1 \iseq \id - \disjoint";
pub(super) const BINDERS: &str = r"\forall \exists \exists_1 \lambda \mu";
pub(super) const POSTFIXES: &str = r"\inv \plus \star";
pub(super) const CONSTANTS: &str = r"\nat \natone \num \emptyset \dom \ran \# \bigcup \bigcap \head \tail \last \front \rev \min \max \squash \succ \true \false";
