//! The pages. Each works without JavaScript, which adds live updates and diagrams.

mod account;
mod admin;
mod advice;
mod advised_mining;
pub(super) mod challenges;
mod check;
mod compare;
mod cover;
mod covers;
mod crosscheck;
mod data_set_form;
mod data_set_parts;
mod drawing;
mod equivalence;
mod examples;
mod experiments;
mod explore;
mod form;
mod held;
mod home;
mod import;
mod library;
mod login;
mod manual;
mod markdown;
mod menus;
mod mine;
mod miners;
mod news;
mod pairing;
mod queue;
mod quick;
mod ranks;
mod refactorings;
mod replay;
mod results;
mod score_chart;
mod spec_fields;
mod spec_form;
mod spec_groups;
mod spec_offers;
mod spec_starts;
mod spec_switch;
mod staging;
mod suite_choices;
mod suites;
mod trial;
mod trials;
mod uploads;
pub(super) mod wording;
mod work;

use axum::routing::{get, post};
use axum::{Extension, Router};

use crate::server::app::App;

/// A test reads these routes from here, and tries each against other users' private work.
pub(super) fn router() -> Router<App> {
    Router::new()
        .route("/", get(home::show))
        .route("/examples/{slug}", post(home::run_example))
        .route("/experiments", get(experiments::list).post(spec_form::submit))
        .route("/experiments/new", get(spec_form::new_experiment))
        .route("/experiments/preview", post(spec_form::preview))
        .route("/experiments/{id}", get(results::show))
        .route("/experiments/{id}/progress", get(results::progress))
        .route("/experiments/{id}/retry", post(experiments::retry))
        .route("/experiments/{id}/run-again", post(experiments::run_again))
        .route("/experiments/{id}/trials", get(trials::list))
        .route("/experiments/{id}/trials/{trial}", get(trial::show))
        .route("/experiments/{id}/uploads", get(uploads::show).post(uploads::upload))
        .route("/explore", get(explore::gallery))
        .route("/explore/glossary", get(explore::glossary))
        .route("/explore/lessons/{lesson}", get(explore::lesson))
        .route("/explore/save", post(explore::save))
        .route("/explore/{view}", get(explore::view))
        .route("/queue", get(queue::show))
        .route("/queue/{work}/{id}/cancel", post(queue::cancel))
        .route("/compare", get(compare::show))
        .route("/advice", get(advice::show))
        .route("/replays", get(replay::show).post(replay::start))
        .route("/library", get(library::list).post(import::save))
        .route("/library/preview", get(import::preview).post(staging::stage))
        .route("/library/data-set", get(data_set_form::show).post(data_set_form::submit))
        .route("/library/{id}", get(library::show))
        .route("/library/{id}/data-set", post(data_set_form::start_from_item))
        .route("/suites", get(suites::show))
        .route("/suites/{name}/fetch", post(suites::fetch))
        .route("/methods/{miner}", get(manual::miner))
        .route("/manual", get(manual::contents))
        .route("/manual/{page}", get(manual::page))
        .route("/miners", get(miners::list).post(miners::upload))
        .route("/miners/{id}", get(miners::show))
        .route("/score", get(quick::score).post(staging::stage))
        .route("/score/chart", get(score_chart::download))
        .route("/mine", get(mine::show).post(staging::stage_sides))
        .route("/mine/score", post(mine::to_score))
        .route("/mine/check", post(mine::to_check))
        .route("/check", get(check::show).post(staging::stage_sides))
        .route("/equivalence", get(equivalence::show).post(staging::stage_sides))
        .route("/crosscheck", get(crosscheck::show).post(staging::stage_sides))
        .route("/covers", get(covers::list).post(covers::submit))
        .route("/covers/new", get(covers::choose).post(staging::stage))
        .route("/covers/{id}", get(cover::show))
        .route("/covers/{id}/replay", post(cover::replay))
        .route("/covers/{id}/library", post(cover::add_to_library))
        .route("/refactorings", get(refactorings::list).post(refactorings::submit))
        .route("/refactorings/{id}", get(refactorings::show))
        .route("/refactorings/{id}/library", post(refactorings::add_to_library))
        .route("/challenges", get(challenges::list).post(spec_form::submit))
        .route("/challenges/new", get(spec_form::new_challenge))
        .route("/challenges/{id}", get(challenges::show).post(challenges::enter))
        .route("/challenges/{id}/runs", get(challenges::show).post(challenges::enter_miner))
        .route(
            "/challenges/{id}/competition",
            get(challenges::show).post(challenges::change_competition),
        )
        .route("/challenges/{id}/entries", get(challenges::entries))
        .route("/submissions/{id}/choose", post(challenges::choose))
        .route("/submissions/{id}", get(challenges::submission))
        .route("/submissions/{id}/trials/{trial}", get(trial::of_submission))
        .route("/{work}/{id}/cancel", post(work::cancel))
        .route("/{work}/{id}/delete", get(work::confirm_delete).post(work::delete))
        .route("/{work}/{id}/publish", get(work::confirm_publish).post(work::publish))
        .route("/{work}/{id}/unpublish", post(work::unpublish))
        .route("/login", get(login::show).post(login::log_in))
        .route("/register", get(login::show_registration).post(login::register))
        .route("/logout", post(login::log_out))
        .route("/account", get(account::show))
        .route("/account/tokens", post(account::create_token))
        .route("/account/revoke/{id}", post(account::revoke))
        .route("/account/password", post(account::change_password))
        .route("/admin", get(admin::show))
        .route("/admin/registration", post(admin::set_registration))
        .route("/admin/invitations", post(admin::invite))
        .route("/admin/withdrawals/{id}/lift", post(admin::lift_withdrawal))
        .route("/admin/users/{id}", post(admin::update_user))
        .layer(Extension(news::RecentNews::default()))
        .layer(Extension(staging::Staging::default()))
}
