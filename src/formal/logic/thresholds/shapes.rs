//! Which places of formulas hold values that meet, found as types are, by unification.

/// A place that holds values. Places that were joined form a class, which one of them stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Node(usize);

#[derive(Clone, Copy)]
pub(super) enum Shape {
    Unknown,
    Number,
    /// It belongs to the carrier set with this number.
    Element(u32),
    Pair([Node; 2]),
    Set(Node),
}

#[derive(Default)]
pub(super) struct Shapes {
    shapes: Vec<Shape>,
    parents: Vec<Node>,
}

impl Shapes {
    pub fn add(&mut self, shape: Shape) -> Node {
        let node = Node(self.shapes.len());
        self.shapes.push(shape);
        self.parents.push(node);
        node
    }

    pub fn class(&mut self, mut node: Node) -> Node {
        while self.parents[node.0] != node {
            self.parents[node.0] = self.parents[self.parents[node.0].0];
            node = self.parents[node.0];
        }
        node
    }

    pub fn shape(&mut self, node: Node) -> Shape {
        let class = self.class(node);
        self.shapes[class.0]
    }

    pub fn join(&mut self, ours: Node, theirs: Node) -> Node {
        let [ours, theirs] = [ours, theirs].map(|it| self.class(it));
        if ours == theirs {
            return ours;
        }
        self.parents[theirs.0] = ours;
        match (self.shapes[ours.0], self.shapes[theirs.0]) {
            (Shape::Unknown, known) => self.shapes[ours.0] = known,
            (Shape::Set(a), Shape::Set(b)) => _ = self.join(a, b),
            (Shape::Pair([a, b]), Shape::Pair([c, d])) => {
                self.join(a, c);
                self.join(b, d);
            }
            _ => {}
        }
        ours
    }

    pub fn member(&mut self, set: Node) -> Node {
        if let Shape::Set(member) = self.shape(set) {
            return member;
        }
        let member = self.add(Shape::Unknown);
        let known = self.add(Shape::Set(member));
        self.join(set, known);
        member
    }

    pub fn parts(&mut self, pair: Node) -> [Node; 2] {
        if let Shape::Pair(parts) = self.shape(pair) {
            return parts;
        }
        let parts = [(); 2].map(|()| self.add(Shape::Unknown));
        let known = self.add(Shape::Pair(parts));
        self.join(pair, known);
        parts
    }

    pub fn sides(&mut self, relation: Node) -> [Node; 2] {
        let pair = self.member(relation);
        self.parts(pair)
    }

    pub fn relation(&mut self, sides: [Node; 2]) -> Node {
        let pair = self.add(Shape::Pair(sides));
        self.add(Shape::Set(pair))
    }

    /// The classes of the numbers and elements inside.
    pub fn leaves(&mut self, node: Node) -> Vec<Node> {
        let mut seen = std::collections::BTreeSet::new();
        let mut open = vec![node];
        let mut leaves = Vec::new();
        while let Some(node) = open.pop() {
            let class = self.class(node);
            match self.shapes[class.0] {
                _ if !seen.insert(class) => {}
                Shape::Pair(parts) => open.extend(parts),
                Shape::Set(member) => open.push(member),
                _ => leaves.push(class),
            }
        }
        leaves
    }
}
