fn main() {
    yew::Renderer::<twinform_web::page::App>::new().render();
}
