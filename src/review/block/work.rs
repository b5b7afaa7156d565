//! `signed_work`: the code that a result was signed for.

use crate::{
    model::{SignedFile, SignedWork},
    text::{FilePath, yaml::Node},
};

pub fn read(node: &Node) -> Option<SignedWork> {
    let file = |entry: &Node| {
        let [content, change, path] = entry.text()?.splitn(3, ' ').collect::<Vec<_>>()[..] else { return None };
        Some(SignedFile { path: FilePath::from_root(path)?, content: content.into(), change: change.into() })
    };
    node.is_map().then(|| SignedWork {
        commit: node.get("commit").text().map(str::to_owned),
        branch: node.get("branch").text().map(str::to_owned),
        is_over: node.get("ended").text() == Some("true"),
        files: node.get("files").items().iter().filter_map(file).collect(),
    })
}

pub fn write(work: &SignedWork) -> Node {
    let file = |file: &SignedFile| Node::Text(format!("{} {} {}", file.content, file.change, file.path));
    let fields = [
        ("commit", work.commit.clone().map(Node::Text)),
        ("branch", work.branch.clone().map(Node::Text)),
        ("ended", work.is_over.then(|| Node::Bare("true".into()))),
        ("files", (!work.is_over).then(|| Node::List(work.files.iter().map(file).collect()))),
    ];
    Node::Map(fields.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?))).collect())
}
