//! This module wraps the library's code in the least that C libraries and Go accept as a shared object. See elf(5).
//!
//! The library is one page long, and each of its addresses is also the offset in the file.

use nix::libc::{EM_X86_64, ET_DYN, PF_R, PF_W, PF_X, PT_DYNAMIC, PT_GNU_STACK, PT_LOAD};

use super::code::{CODE_OFFSET, DIALS_OFFSET, EXPORTS, machine_code, offset_of_export};

const HEADER_BYTES: u16 = 64;
const SEGMENT_BYTES: u16 = 56;
const SEGMENTS: u16 = 3;
const SYMBOL_BYTES: u64 = 24;
/// A symbol with this `st_info` is a global function.
const GLOBAL_FUNCTION: u16 = 0x12;
/// Programs ask for the kernel's functions by this version, and by its ELF hash.
const KERNELS_VERSION: &str = "LINUX_2.6";
const KERNELS_VERSION_HASH: u32 = 0x03ae_75f6;
/// A symbol of no version has the first of these indexes, and one of the kernel's has the second.
const NO_VERSION_INDEX: u16 = 1;
const KERNELS_VERSION_INDEX: u16 = 2;

const DT_NULL: u64 = 0;
const DT_HASH: u64 = 4;
const DT_STRTAB: u64 = 5;
const DT_SYMTAB: u64 = 6;
const DT_STRSZ: u64 = 10;
const DT_SYMENT: u64 = 11;
const DT_SONAME: u64 = 14;
const DT_VERSYM: u64 = 0x6fff_fff0;
const DT_VERDEF: u64 = 0x6fff_fffc;
const DT_VERDEFNUM: u64 = 0x6fff_fffd;

/// This says who maps the library. The linker writes to a library's tables, if that says that it may.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Loading {
    /// The host maps one copy into all of a robot's processes.
    ByTheHost,
    ByTheLinker,
}

/// This collects little-endian fields.
#[derive(Default)]
struct Bytes(Vec<u8>);

impl Bytes {
    fn halves(&mut self, halves: &[u16]) {
        self.0.extend(halves.iter().flat_map(|half| half.to_le_bytes()));
    }

    fn ints(&mut self, ints: &[u32]) {
        self.0.extend(ints.iter().flat_map(|int| int.to_le_bytes()));
    }

    fn words(&mut self, words: &[u64]) {
        self.0.extend(words.iter().flat_map(|word| word.to_le_bytes()));
    }

    /// Appends a C string, and returns its offset.
    fn string(&mut self, text: &str) -> u32 {
        let offset = self.0.len() as u32;
        self.0.extend(text.bytes().chain([0]));
        offset
    }

    /// Appends a table at the next word, and returns its offset.
    fn table(&mut self, table: &Bytes) -> u64 {
        self.0.resize(self.0.len().next_multiple_of(8), 0);
        let offset = self.0.len() as u64;
        self.0.extend(&table.0);
        offset
    }
}

pub(super) fn library(name: &str, loading: Loading) -> Vec<u8> {
    let mut strings = Bytes(vec![0]);
    let library_name = strings.string(name);
    let version_name = strings.string(KERNELS_VERSION);
    let symbols = symbols(&mut strings);

    let headers_length = usize::from(HEADER_BYTES + SEGMENTS * SEGMENT_BYTES);
    let mut file = Bytes(vec![0; headers_length]);
    let mut dynamic = Bytes::default();
    dynamic.words(&[DT_SONAME, library_name.into(), DT_HASH, file.table(&hash_table())]);
    dynamic.words(&[DT_SYMTAB, file.table(&symbols), DT_SYMENT, SYMBOL_BYTES]);
    dynamic.words(&[DT_STRTAB, file.table(&strings), DT_STRSZ, strings.0.len() as u64]);
    dynamic.words(&[DT_VERSYM, file.table(&symbol_versions())]);
    dynamic.words(&[
        DT_VERDEF,
        file.table(&versions(library_name, version_name)),
        DT_VERDEFNUM,
        2,
    ]);
    dynamic.words(&[DT_NULL, 0]);
    let dynamic_offset = file.table(&dynamic);

    file.0[..headers_length].copy_from_slice(&headers(dynamic_offset, dynamic.0.len() as u64, loading).0);
    file.0.resize(CODE_OFFSET, 0);
    file.0.extend(machine_code());
    file.0.resize(DIALS_OFFSET, 0);
    file.0
}

fn headers(dynamic_offset: u64, dynamic_length: u64, loading: Loading) -> Bytes {
    // These bytes say that the file is ELF, of 64 bits, little-endian, and of version 1.
    let mut headers = Bytes(b"\x7fELF\x02\x01\x01\0\0\0\0\0\0\0\0\0".to_vec());
    headers.halves(&[ET_DYN, EM_X86_64]);
    headers.ints(&[1]);
    headers.words(&[0, HEADER_BYTES.into(), 0]);
    headers.ints(&[0]);
    headers.halves(&[HEADER_BYTES, SEGMENT_BYTES, SEGMENTS, 0, 0, 0]);

    let writing = if loading == Loading::ByTheLinker { PF_W } else { 0 };
    let page = DIALS_OFFSET as u64;
    let mut add_segment = |kind: u32, flags: u32, offset: u64, length: u64, alignment: u64| {
        headers.ints(&[kind, flags]);
        headers.words(&[offset, offset, offset, length, length, alignment]);
    };
    add_segment(PT_LOAD, PF_R | PF_X | writing, 0, page, page);
    add_segment(PT_DYNAMIC, PF_R | writing, dynamic_offset, dynamic_length, 8);
    // Without this the linker would make the stack executable.
    add_segment(PT_GNU_STACK, PF_R | PF_W, 0, 0, 16);
    headers
}

/// The first symbol is always empty.
fn symbols(strings: &mut Bytes) -> Bytes {
    // Any section but 0 means that a symbol is defined.
    const SOME_SECTION: u16 = 1;

    let mut symbols = Bytes(vec![0; SYMBOL_BYTES as usize]);
    for (index, export) in EXPORTS.iter().enumerate() {
        symbols.ints(&[strings.string(export.name)]);
        symbols.halves(&[GLOBAL_FUNCTION, SOME_SECTION]);
        symbols.words(&[offset_of_export(index) as u64, 1]);
    }
    symbols
}

/// The table has one bucket, whose chain runs from the last symbol down to the first.
fn hash_table() -> Bytes {
    let last = EXPORTS.len() as u32;
    let mut table = Bytes::default();
    table.ints(&[1, last + 1, last]);
    table.ints(&Vec::from_iter((0..=last).map(|symbol| symbol.saturating_sub(1))));
    table
}

fn symbol_versions() -> Bytes {
    let mut table = Bytes::default();
    table.halves(&[0]);
    for export in &EXPORTS {
        table.halves(&[if export.is_kernels {
            KERNELS_VERSION_INDEX
        } else {
            NO_VERSION_INDEX
        }]);
    }
    table
}

/// Each version is a `Verdef`, and then a `Verdaux` with its name. The first stands for the library itself.
fn versions(library_name: u32, version_name: u32) -> Bytes {
    const IS_THE_LIBRARY: u16 = 1;
    const VERDEF_BYTES: u32 = 20;
    const VERDAUX_BYTES: u32 = 8;

    let mut table = Bytes::default();
    table.halves(&[1, IS_THE_LIBRARY, NO_VERSION_INDEX, 1]);
    table.ints(&[0, VERDEF_BYTES, VERDEF_BYTES + VERDAUX_BYTES, library_name, 0]);
    table.halves(&[1, 0, KERNELS_VERSION_INDEX, 1]);
    table.ints(&[KERNELS_VERSION_HASH, VERDEF_BYTES, 0, version_name, 0]);
    table
}
