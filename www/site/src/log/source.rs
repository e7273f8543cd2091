//! From what a user picks or drops to logs. A folder is one log, as it is for the command.

use js_sys::{Array, Function, Promise, Reflect};
use streamgauge::report::is_log_name;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{DataTransfer, File, FileList, FileSystemDirectoryEntry, FileSystemEntry, FileSystemFileEntry};

/// A file, and its path from the folder that was chosen, or else its name.
type Located = (String, File);

pub struct Source {
    pub name: String,
    pub files: Vec<Located>,
}

impl Source {
    fn of_file(file: File) -> Self {
        Self { name: file.name(), files: vec![(file.name(), file)] }
    }

    fn of_folder(name: &str, mut files: Vec<Located>) -> Self {
        let is_passed_over = |part: &str| part.starts_with('.') || part == "node_modules";
        files
            .retain(|(path, file)| is_log_name(&file.name()) && !path.split('/').skip(1).any(is_passed_over));
        files.sort_by(|a, b| a.0.cmp(&b.0));
        Self { name: format!("{name}/"), files }
    }
}

pub fn picked(list: Option<FileList>) -> Vec<Source> {
    let path = |file: &File| Reflect::get(file, &"webkitRelativePath".into()).ok()?.as_string();
    let files = list.iter().flat_map(|list| (0..list.length()).filter_map(|at| list.get(at)));
    let files: Vec<Located> = files.map(|file| (path(&file).unwrap_or_default(), file)).collect();
    match files.first().and_then(|(path, _)| Some(path.split_once('/')?.0.to_owned())) {
        Some(folder) => vec![Source::of_folder(&folder, files)],
        None => files.into_iter().map(|(_, file)| Source::of_file(file)).collect(),
    }
}

/// The items are taken at once, since a browser withdraws them when the event ends.
pub fn dropped(transfer: &DataTransfer) -> impl Future<Output = Result<Vec<Source>, JsValue>> + use<> {
    let list = transfer.items();
    let items: Vec<_> = (0..list.length())
        .filter_map(|at| list.get(at))
        .map(|item| (item.webkit_get_as_entry().ok().flatten(), item.get_as_file().ok().flatten()))
        .collect();
    async move {
        let mut sources = Vec::new();
        for (entry, file) in items {
            match entry.filter(FileSystemEntry::is_directory) {
                Some(folder) => sources.push(Source::of_folder(&folder.name(), files_under(folder).await?)),
                None => sources.extend(file.map(Source::of_file)),
            }
        }
        Ok(sources)
    }
}

async fn files_under(folder: FileSystemEntry) -> Result<Vec<Located>, JsValue> {
    let (mut files, mut unread) = (Vec::new(), vec![folder]);
    while let Some(entry) = unread.pop() {
        if entry.is_file() {
            let entry: FileSystemFileEntry = entry.unchecked_into();
            let file = called_back(|done, fail| entry.file_with_callback_and_callback(done, fail)).await?;
            files.push((entry.full_path().trim_start_matches('/').to_owned(), file.unchecked_into()));
            continue;
        }
        let reader = entry.unchecked_into::<FileSystemDirectoryEntry>().create_reader();
        // A reader gives its entries in batches, and then an empty one.
        loop {
            let batch =
                called_back(|done, fail| drop(reader.read_entries_with_callback_and_callback(done, fail)));
            let batch = Array::from(&batch.await?);
            if batch.length() == 0 {
                break;
            }
            unread.extend(batch.iter().map(JsCast::unchecked_into));
        }
    }
    Ok(files)
}

fn called_back(start: impl Fn(&Function, &Function)) -> JsFuture {
    Promise::new(&mut |done, fail| start(&done, &fail)).into()
}
