//! What every subcommand does to write a file. The rules themselves are those of [`Outputs`].

use std::io::Write;
use std::path::{Path, PathBuf};

use rebattle_recorder::{Destination, FileFormat, Outputs, Replace};

use crate::commands::Out;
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
    path.map(|path| claim_chart(&mut outputs_reading(inputs)?, path))
        .transpose()
}

/// Has `fill` write a claimed file, and names the file if writing fails.
pub fn save<T>(
    destination: &Destination,
    fill: impl FnOnce(&mut dyn Write) -> rebattle_analyzer::Result<T>,
) -> Result<T> {
    destination.write(fill).map_err(|error| match Error::from(error) {
        Error::Output(cause) if !destination.is_standard_output() => {
            rebattle_recorder::Error::io(destination.path())(cause).into()
        }
        other => other,
    })
}

/// Says that a file has been written, unless saying so would add to that very file.
pub fn announce(destination: &Destination, out: &mut Out) -> Result<()> {
    if !destination.is_standard_output() {
        writeln!(out, "wrote {}", shown(destination.path()))?;
    }
    Ok(())
}

/// Gives `NAME.EXT`, `NAME-2.EXT`, `NAME-3.EXT` and so on, for an output that the user did not name.
pub fn default_names<'a>(name: &'a str, extension: &'a str) -> impl Iterator<Item = PathBuf> + 'a {
    (1_u64..).map(move |count| match count {
        1 => format!("{name}{extension}").into(),
        _ => format!("{name}-{count}{extension}").into(),
    })
}
