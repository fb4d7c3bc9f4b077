//! This module has the steps that subcommands take to write a file. The rules themselves are those of [`Outputs`].

use std::io::Write;
use std::path::{Path, PathBuf};

use rebattle_recorder::{Destination, Error as RecorderError, FileFormat, Outputs, Replace};

use crate::error::{Error, Result};
use crate::signals;
use crate::terminal::shown;

/// Begins the outputs of a subcommand that reads these files.
pub fn outputs_reading(inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Outputs> {
    signals::remove_temporaries_on_exit()?;
    Ok(Outputs::reading(inputs))
}

/// Claims the file for a chart.
pub fn claim_chart(outputs: &mut Outputs, path: &Path) -> Result<Destination> {
    Ok(outputs.claim(path, FileFormat::Chart, Replace::AllButLogs)?)
}

/// Claims the file for a chart, if one is wanted, in a subcommand that writes nothing else.
pub fn claim_only_chart(path: Option<&Path>, inputs: &[PathBuf]) -> Result<Option<Destination>> {
    let Some(path) = path else {
        return Ok(None);
    };
    let mut outputs = outputs_reading(inputs)?;
    Ok(Some(claim_chart(&mut outputs, path)?))
}

/// Has `fill` write a claimed file, and names the file if writing fails.
pub fn save<T>(
    destination: &Destination,
    fill: impl FnOnce(&mut dyn Write) -> rebattle_analyzer::Result<T>,
) -> Result<T> {
    match destination.write(fill).map_err(Error::from) {
        Err(Error::Output(cause)) if !destination.is_standard_output() => {
            Err(RecorderError::io(destination.path())(cause).into())
        }
        outcome => outcome,
    }
}

/// Says that a file has been written, unless saying so would add to that very file.
pub fn announce(destination: &Destination, out: &mut impl Write) -> Result<()> {
    if !destination.is_standard_output() {
        writeln!(out, "wrote {}", shown(destination.path()))?;
    }
    Ok(())
}

/// Gives `NAME.EXT`, `NAME-2.EXT`, `NAME-3.EXT` and so on, for an output that the user did not name.
pub fn default_names<'a>(name: &'a str, extension: &'a str) -> impl Iterator<Item = PathBuf> + 'a {
    (1_u64..).map(move |number| match number {
        1 => PathBuf::from(format!("{name}{extension}")),
        _ => PathBuf::from(format!("{name}-{number}{extension}")),
    })
}
