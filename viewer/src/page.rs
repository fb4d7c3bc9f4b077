//! Putting the HTML, the style, the script and a log's data together as one file.

use rayon::prelude::*;
use rebattle_log::{Damage, Log, Selection};
use serde_json::Value;

use crate::Result;
use crate::about::about;
use crate::contents::{ListedGame, read_contents};
use crate::game_data::packed_game;

const TEMPLATE: &str = include_str!("../page/page.html");
const STYLE: &str = include_str!("../page/style.css");
/// These are the script's modules, each after those that it imports.
const MODULES: [&str; 5] = [
    include_str!("../page/game.js"),
    include_str!("../page/arena.js"),
    include_str!("../page/curves.js"),
    include_str!("../page/panels.js"),
    include_str!("../page/main.js"),
];

/// This is what came of making a page.
#[derive(Debug)]
#[non_exhaustive]
pub struct Page {
    /// This is the text of the whole file.
    pub html: String,
    /// This is missing from the log.
    pub damage: Damage,
}

/// Makes the page of part of a log.
pub fn page(log: &Log, selection: Selection) -> Result<Page> {
    let contents = read_contents(log, selection)?;
    let pack = |game: &ListedGame| packed_game(log, game.number, selection.span);
    let packed_games: Vec<String> = contents.games.par_iter().map(pack).collect::<Result<_>>()?;
    let data = data_elements(&about(log, &contents)?, &packed_games);
    // The data goes in last, so that no robot's name is taken for one of the template's markers.
    let html = TEMPLATE
        .replace("/* style.css */", STYLE)
        .replace("/* main.js */", &joined_script())
        .replace("<!-- data -->", &data);
    Ok(Page {
        html,
        damage: contents.damage,
    })
}

/// Joins the modules into one script, because an inline script can't import another.
fn joined_script() -> String {
    let mut script = String::new();
    for line in MODULES.iter().flat_map(|module| module.lines()) {
        if !line.starts_with("import ") {
            script.push_str(line.trim_start_matches("export "));
            script.push('\n');
        }
    }
    script
}

/// Returns the HTML elements that hold the log's description and its games.
fn data_elements(about: &Value, packed_games: &[String]) -> String {
    // With no `<` in the JSON, no name can end the element that it is in.
    let about = about.to_string().replace('<', "\\u003c");
    let mut html = format!("<script type=\"application/json\" id=\"about\">{about}</script>\n");
    for game in packed_games {
        html.push_str("<script type=\"text/plain\" class=\"reel\">");
        html.push_str(game);
        html.push_str("</script>\n");
    }
    html
}
