//! Edits design.json with the model that GARZONE_MODEL names.

fn main() -> garzone::Result<()> {
    let mut document = garzone::Document::open("design.json")?;
    let response = garzone::configure_garzone(&mut document).run("Add a primary button")?;
    println!("{}", response.text);
    document.save()
}
