//! The closed classes of English words, few of which any one agent's examples all have.

use std::collections::HashMap;
use std::sync::LazyLock;

const CLASSES: [&str; 8] = [
    "a an the my our your his her their this that these those some any each every another both",
    "i me we us you u he him she they them it its someone anyone anything something everything one there",
    "at in on near around over by from to for of about into until till after before during off up out down back forward ahead",
    "with w and or plus",
    "but so because since if when while then though as not no",
    "am is are was were be been do does did have has had will would can could should shall may might must s m ve ll d re t don gonna wanna gotta",
    "what whats which who where why how",
    "please pls plz kindly thanks thx thank sorry hi hey hello ok okay oh yes yeah just also too now rn again instead still already actually really btw asap maybe",
];

/// From one on, or zero for any other word.
pub(super) fn class(word: &str) -> usize {
    static OF_WORDS: LazyLock<HashMap<&str, usize>> = LazyLock::new(|| {
        CLASSES
            .iter()
            .zip(1..)
            .flat_map(|(words, class)| words.split(' ').map(move |word| (word, class)))
            .collect()
    });
    OF_WORDS.get(&*word.to_ascii_lowercase()).copied().unwrap_or_default()
}
