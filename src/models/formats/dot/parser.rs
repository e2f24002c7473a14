//! DOT's grammar. Only what bears on an automaton is kept.

use std::borrow::Cow;
use std::collections::HashMap;

use super::figure::{Figure, FigureKey, Owner};
use super::label::{is_invisible, is_one_of, plain};
use super::lexer::{Id, Lexer, Token};
use crate::base::diagnostic::Diagnostic;
use crate::models::formats::draft::too_many;
use crate::models::formats::{MAX_STATES, MAX_TRANSITIONS};

const MAX_SUBGRAPH_DEPTH: usize = 64;
/// Every later node has the default label, so its length multiplies the work.
const MAX_DEFAULT_LABEL_BYTES: usize = 100;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Attributes<'a> {
    pub label: Option<Id<'a>>,
    /// A label beside an edge, which counts if it has no other.
    pub xlabel: Option<Id<'a>>,
    pub shape: Option<Id<'a>>,
    pub style: Option<Id<'a>>,
    pub peripheries: Option<Id<'a>>,
    pub dir: Option<Id<'a>>,
    /// Our own graph attribute, which says what the file holds.
    pub automaton: Option<Id<'a>>,
}

impl Attributes<'_> {
    /// These attributes, and for each that they lack the one of `defaults`.
    fn or(self, defaults: Self) -> Self {
        Self {
            label: self.label.or(defaults.label),
            xlabel: self.xlabel.or(defaults.xlabel),
            shape: self.shape.or(defaults.shape),
            style: self.style.or(defaults.style),
            peripheries: self.peripheries.or(defaults.peripheries),
            dir: self.dir.or(defaults.dir),
            automaton: self.automaton.or(defaults.automaton),
        }
    }
}

#[derive(Debug)]
pub(super) struct Node<'a> {
    pub name: Cow<'a, str>,
    pub attributes: Attributes<'a>,
}

#[derive(Debug)]
pub(super) struct Arrow {
    pub source: u32,
    pub target: u32,
    /// An index into the drawing's labels.
    pub label: u32,
    pub is_invisible: bool,
    /// Whether Graphviz draws an arrowhead at its source.
    pub points_back: bool,
    /// Whether its label is an `xlabel`, which a start edge may have too.
    pub has_xlabel: bool,
    /// Where its statement starts.
    pub offset: usize,
}

#[derive(Debug, Default)]
pub(super) struct Drawing<'a> {
    pub attributes: Attributes<'a>,
    /// They are in the order of their first mention.
    pub nodes: Vec<Node<'a>>,
    pub arrows: Vec<Arrow>,
    /// Each spelling of an edge label, once. The first is the empty one.
    pub labels: Vec<Id<'a>>,
    pub figures: Vec<Figure<'a>>,
    /// Whether it may have only one edge from one node to another.
    pub is_strict: bool,
}

pub(crate) fn is_dot(text: &str) -> bool {
    let Ok(Lexer { token: Token::Id(first), .. }) = Lexer::new(text) else {
        return false;
    };
    // The other two words could start a trace.
    first.is_keyword("digraph")
        || ((first.is_keyword("strict") || first.is_keyword("graph")) && text.contains('{'))
}

pub(super) fn parse(text: &str) -> Result<Drawing<'_>, Diagnostic> {
    let mut parser = Parser {
        lexer: Lexer::new(text)?,
        drawing: Drawing::default(),
        numbers: HashMap::new(),
        label_numbers: HashMap::new(),
        subgraphs: HashMap::new(),
        scopes: 0,
    };
    parser.label_number(Id::Bare(""));
    parser.drawing.is_strict = parser.take_keyword("strict")?;
    if !parser.take_keyword("digraph")? {
        return Err(parser.lexer.expected("`digraph`"));
    }
    parser.take_id()?;
    parser.body(&mut Scope::default())?;
    while parser.lexer.take(b';')? {}
    match parser.lexer.token {
        Token::End => Ok(parser.drawing),
        _ => Err(parser.lexer.expected("the end of the file after the one graph")),
    }
}

/// The defaults that `node […]` and `edge […]` have set.
#[derive(Clone, Copy, Default)]
struct Scope<'a> {
    node: Attributes<'a>,
    edge: EdgeLook,
    /// Those of nodes and of edges that this subgraph has set itself.
    own: [Attributes<'a>; 2],
    /// Each subgraph has its own, which it keeps when it is opened again.
    number: usize,
    depth: usize,
}

/// What an edge's attributes say about it.
#[derive(Clone, Copy, Default)]
struct EdgeLook {
    label: u32,
    is_invisible: bool,
    points_back: bool,
    has_xlabel: bool,
}

struct Parser<'a> {
    lexer: Lexer<'a>,
    drawing: Drawing<'a>,
    numbers: HashMap<Cow<'a, str>, u32>,
    label_numbers: HashMap<Id<'a>, u32>,
    /// The named subgraphs as they ended, by the number of their parent and their name.
    subgraphs: HashMap<(usize, Cow<'a, str>), Scope<'a>>,
    scopes: usize,
}

impl<'a> Parser<'a> {
    /// Reads `{ … }`, and gives the nodes that a subgraph mentions.
    fn body(&mut self, scope: &mut Scope<'a>) -> Result<Vec<u32>, Diagnostic> {
        scope.depth += 1;
        if scope.depth > MAX_SUBGRAPH_DEPTH {
            return Err(self
                .lexer
                .error(format!("subgraphs nest deeper than {MAX_SUBGRAPH_DEPTH}")));
        }
        if !self.lexer.take(b'{')? {
            return Err(self.lexer.expected("`{`"));
        }
        let mut members = Vec::new();
        while !self.lexer.take(b'}')? {
            if self.take_keyword("node")? {
                scope.own[0] = self.attribute_lists(scope.own[0], Owner::Many)?;
                scope.node = scope.own[0].or(scope.node);
                if scope.node.label.is_some_and(|label| label.len() > MAX_DEFAULT_LABEL_BYTES) {
                    return Err(self.lexer.error(format!(
                        "the label in `node […]` is longer than {MAX_DEFAULT_LABEL_BYTES} bytes"
                    )));
                }
            } else if self.take_keyword("edge")? {
                let own = self.attribute_lists(Attributes::default(), Owner::Many)?;
                scope.own[1] = own.or(scope.own[1]);
                scope.edge = self.edge_look(scope.edge, own);
            } else if self.take_keyword("graph")? {
                self.drawing.attributes =
                    self.attribute_lists(self.drawing.attributes, Owner::Graph)?;
            } else if !self.lexer.take(b';')? {
                self.statement(scope, &mut members)?;
            }
            if scope.depth == 1 {
                members.clear();
            }
        }
        members.sort_unstable();
        members.dedup();
        Ok(members)
    }

    /// Reads nodes, a chain of edges or `key = value`, and adds the nodes to `members`.
    fn statement(&mut self, scope: &Scope<'a>, members: &mut Vec<u32>) -> Result<(), Diagnostic> {
        let (offset, first_arrow) = (self.lexer.start, self.drawing.arrows.len());
        let mut sources = members.len()..members.len();
        let first = self.take_id()?;
        if let Some(key) = first
            && self.lexer.take(b'=')?
        {
            let mut attributes = self.drawing.attributes;
            self.attribute(key, &mut attributes, Owner::Graph)?;
            self.drawing.attributes = attributes;
            return Ok(());
        }
        let is_subgraph = first.is_none_or(|id| id.is_keyword("subgraph"));
        self.endpoint(first, false, scope, members)?;
        sources.end = members.len();
        let is_chain = self.lexer.token == Token::Arrow;
        while self.lexer.token == Token::Arrow {
            self.lexer.advance()?;
            let first = self.take_id()?;
            self.endpoint(first, true, scope, members)?;
            let targets = sources.end..members.len();
            // `{a b …} -> {c d …}` multiplies, so a short file can mean many edges.
            if self.drawing.arrows.len() + sources.len() * targets.len() > MAX_TRANSITIONS {
                return Err(self.lexer.error(too_many(MAX_TRANSITIONS, "edges").message));
            }
            for &source in &members[sources] {
                let arrow = |&target: &u32| Arrow {
                    source,
                    target,
                    label: 0,
                    is_invisible: false,
                    points_back: false,
                    has_xlabel: false,
                    offset,
                };
                self.drawing.arrows.extend(members[targets.clone()].iter().map(arrow));
            }
            sources = targets;
        }
        let owner = match members[sources.clone()] {
            _ if is_chain => Owner::Edges(offset),
            [node] if !is_subgraph => Owner::Node(node),
            _ => Owner::Many,
        };
        let own = self.attribute_lists(Attributes::default(), owner)?;
        if is_chain {
            let look = self.edge_look(scope.edge, own);
            // Edges inside a subgraph of the chain have their own statements.
            for arrow in
                self.drawing.arrows[first_arrow..].iter_mut().filter(|a| a.offset == offset)
            {
                (arrow.label, arrow.is_invisible) = (look.label, look.is_invisible);
                (arrow.points_back, arrow.has_xlabel) = (look.points_back, look.has_xlabel);
            }
        } else if !is_subgraph {
            // Graphviz passes over the attributes that follow a subgraph.
            for &node in &members[sources] {
                let kept = &mut self.drawing.nodes[node as usize].attributes;
                *kept = own.or(*kept);
            }
        }
        Ok(())
    }

    /// Reads a subgraph or a list of nodes, of which `first` has been taken already.
    fn endpoint(
        &mut self,
        first: Option<Id<'a>>,
        is_target: bool,
        scope: &Scope<'a>,
        members: &mut Vec<u32>,
    ) -> Result<(), Diagnostic> {
        let mut id = match first {
            Some(id) if !id.is_keyword("subgraph") => id,
            None if self.lexer.token != Token::Punctuation(b'{') => {
                return Err(self.lexer.expected("a state or `}`"));
            }
            _ => {
                members.extend(self.subgraph(scope, is_target)?);
                return Ok(());
            }
        };
        loop {
            let nodes = &mut self.drawing.nodes;
            members.push(*self.numbers.entry(plain(id)).or_insert_with_key(|name| {
                nodes.push(Node { name: name.clone(), attributes: scope.node });
                nodes.len() as u32 - 1
            }));
            if nodes.len() > MAX_STATES {
                return Err(self.lexer.error(too_many(MAX_STATES, "nodes").message));
            }
            // A port only says where an edge touches its node.
            while self.lexer.take(b':')? {
                self.value()?;
            }
            if !self.lexer.take(b',')? {
                return Ok(());
            }
            id = self.value()?;
        }
    }

    /// Reads a subgraph from its name on, and gives the nodes that it mentions.
    fn subgraph(&mut self, parent: &Scope<'a>, is_target: bool) -> Result<Vec<u32>, Diagnostic> {
        let key = self.take_id()?.map(|name| (parent.number, plain(name)));
        let earlier = key.as_ref().and_then(|key| self.subgraphs.get(key)).copied();
        let reopened = "an edge ends in a subgraph that was opened before; list its nodes instead";
        if earlier.is_some() && is_target {
            return Err(self.lexer.error(reopened.to_owned()));
        }
        self.scopes += 1;
        let (own, number) =
            earlier.map_or((Default::default(), self.scopes), |it| (it.own, it.number));
        let edge = self.edge_look(parent.edge, own[1]);
        let mut scope = Scope { node: own[0].or(parent.node), edge, own, number, ..*parent };
        let members = self.body(&mut scope)?;
        if earlier.is_some() && self.lexer.token == Token::Arrow {
            return Err(self.lexer.error(reopened.to_owned()));
        }
        self.subgraphs.extend(key.map(|key| (key, scope)));
        Ok(members)
    }

    fn edge_look(&mut self, default: EdgeLook, own: Attributes<'a>) -> EdgeLook {
        let is_blank = |label: Id| label.len() <= 2 && plain(label).is_empty();
        let lacks_label =
            is_blank(own.label.unwrap_or(self.drawing.labels[default.label as usize]));
        let xlabel =
            own.xlabel.filter(|_| lacks_label || (default.has_xlabel && own.label.is_none()));
        let label = xlabel.or(own.label);
        EdgeLook {
            has_xlabel: label.map_or(default.has_xlabel, |_| xlabel.is_some()),
            label: label.map_or(default.label, |label| self.label_number(label)),
            is_invisible: own.style.map_or(default.is_invisible, |_| is_invisible(own.style)),
            points_back: own
                .dir
                .map_or(default.points_back, |_| is_one_of(own.dir, &["back", "both"])),
        }
    }

    fn label_number(&mut self, label: Id<'a>) -> u32 {
        *self.label_numbers.entry(label).or_insert_with(|| {
            self.drawing.labels.push(label);
            self.drawing.labels.len() as u32 - 1
        })
    }

    fn attribute_lists(
        &mut self,
        mut attributes: Attributes<'a>,
        owner: Owner,
    ) -> Result<Attributes<'a>, Diagnostic> {
        while self.lexer.take(b'[')? {
            while !self.lexer.take(b']')? {
                let key =
                    self.take_id()?.ok_or_else(|| self.lexer.expected("an attribute or `]`"))?;
                if !self.lexer.take(b'=')? {
                    let mut error = self.lexer.expected("`=`");
                    // AALpy does not escape the quotes in a label.
                    if matches!(self.lexer.token, Token::Id(Id::Quoted(_))) {
                        error.message += "; write a quote inside a label as `\\\"`";
                    }
                    return Err(error);
                }
                self.attribute(key, &mut attributes, owner)?;
                while self.lexer.take(b',')? || self.lexer.take(b';')? {}
            }
        }
        Ok(attributes)
    }

    /// Reads the value of `key`, and keeps it if it bears on an automaton.
    fn attribute(
        &mut self,
        key: Id,
        attributes: &mut Attributes<'a>,
        owner: Owner,
    ) -> Result<(), Diagnostic> {
        let offset = self.lexer.start;
        let value = self.value()?;
        match &*plain(key) {
            "label" => attributes.label = Some(value),
            "xlabel" => attributes.xlabel = Some(value),
            "shape" => attributes.shape = Some(value),
            "style" => attributes.style = Some(value),
            "peripheries" => attributes.peripheries = Some(value),
            "dir" => attributes.dir = Some(value),
            "automaton" => attributes.automaton = Some(value),
            name => {
                let key = FigureKey::named(name);
                let figure = key.map(|key| Figure { owner, key, value, offset });
                self.drawing.figures.extend(figure);
            }
        }
        Ok(())
    }

    fn value(&mut self) -> Result<Id<'a>, Diagnostic> {
        self.take_id()?.ok_or_else(|| self.lexer.expected("a name, a number or a quoted string"))
    }

    fn take_id(&mut self) -> Result<Option<Id<'a>>, Diagnostic> {
        let Token::Id(id) = self.lexer.token else {
            return Ok(None);
        };
        self.lexer.advance()?;
        Ok(Some(id))
    }

    fn take_keyword(&mut self, keyword: &str) -> Result<bool, Diagnostic> {
        let found = matches!(self.lexer.token, Token::Id(id) if id.is_keyword(keyword));
        if found {
            self.lexer.advance()?;
        }
        Ok(found)
    }
}
