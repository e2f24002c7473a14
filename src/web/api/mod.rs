//! The REST API. Its OpenAPI document is generated from the routes below.

mod batches;
mod bundles;
mod catalogue;
mod challenges;
mod check;
mod clients;
mod comparisons;
mod covers;
mod crosscheck;
mod equivalence;
mod events;
mod experiments;
mod files;
mod forms;
mod json_body;
mod leaderboards;
mod library;
mod miners;
mod operation;
mod queries;
mod refactorings;
mod results;
mod rows;
mod submissions;
mod suites;
mod trials;
mod uploads;
mod warnings;
mod work;

use axum::Router;
use axum::middleware::{from_fn, from_fn_with_state};
use axum::response::Redirect;
use axum::routing::get;
use utoipa::OpenApi;
use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityScheme};
use utoipa::openapi::{Content, Ref, ResponseBuilder};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;
use utoipa_swagger_ui::SwaggerUi;

pub(super) use warnings::Warnings;

use super::error::{PROBLEM_JSON, Problem};
use crate::benchmark::report::charts::{Chart, ComparisonChart};
use crate::benchmark::report::comparison::ComparisonTable;
use crate::formal::cover::Coverage;
use crate::models::formats::Target;
use crate::processes::external::Starter;
use crate::server::app::{App, Work};

#[derive(OpenApi)]
#[openapi(
    info(
        title = "minerbench",
        description = "Run benchmarks of behaviour miners and fetch their results. [Back to minerbench](/)"
    ),
    components(schemas(Problem, Chart, ComparisonChart, ComparisonTable, Coverage, Starter, Target, Work, trials::TrialFile)),
    security((), ("token" = []))
)]
struct Document;

pub(super) fn router() -> Router<App> {
    let version_1 = OpenApiRouter::new()
        .routes(routes!(experiments::create, experiments::list))
        .routes(routes!(experiments::show, experiments::delete))
        .routes(routes!(experiments::cancel))
        .routes(routes!(experiments::run_again))
        .routes(routes!(experiments::spec))
        .routes(routes!(experiments::retry))
        .routes(routes!(experiments::events))
        .routes(routes!(batches::create_batch, batches::list_batches))
        .routes(routes!(batches::get_batch, batches::delete_batch))
        .routes(routes!(batches::cancel_batch))
        .routes(routes!(batches::retry_batch))
        .routes(routes!(batches::batch_events))
        .routes(routes!(batches::batch_results))
        .routes(routes!(operation::queue))
        .routes(routes!(operation::cancel_job))
        .routes(routes!(rows::results))
        .routes(routes!(rows::results_as_csv))
        .routes(routes!(rows::results_as_lines))
        .routes(routes!(results::summary))
        .routes(routes!(results::summary_as_csv))
        .routes(routes!(results::chart))
        .routes(routes!(results::curves))
        .routes(routes!(results::report))
        .routes(routes!(results::scores))
        .routes(routes!(comparisons::comparison))
        .routes(routes!(comparisons::comparison_chart))
        .routes(routes!(comparisons::comparison_curves))
        .routes(routes!(comparisons::comparison_table))
        .routes(routes!(comparisons::comparison_report))
        .routes(routes!(comparisons::advice))
        .routes(routes!(bundles::bundle))
        .routes(routes!(bundles::start_replay))
        .routes(routes!(bundles::replay))
        .routes(routes!(uploads::experiment_traces))
        .routes(routes!(uploads::upload_models, uploads::list_uploads))
        .routes(routes!(trials::trial))
        .routes(routes!(trials::trial_chart))
        .routes(routes!(trials::trial_file))
        .routes(routes!(trials::submitted_trial))
        .routes(routes!(trials::submitted_trial_chart))
        .routes(routes!(trials::submitted_trial_file))
        .routes(routes!(files::inspect))
        .routes(routes!(files::score))
        .routes(routes!(files::mine))
        .routes(routes!(check::check_traces))
        .routes(routes!(equivalence::check_equivalence))
        .routes(routes!(crosscheck::crosscheck_systems))
        .routes(routes!(crosscheck::name_systems))
        .routes(routes!(covers::create_cover, covers::list_covers))
        .routes(routes!(covers::name_machines))
        .routes(routes!(covers::get_cover, covers::delete_cover))
        .routes(routes!(covers::cover_automaton))
        .routes(routes!(covers::cover_chart))
        .routes(routes!(covers::cover_suite))
        .routes(routes!(covers::cover_suite_as_csv))
        .routes(routes!(covers::test_suite))
        .routes(routes!(covers::add_machine))
        .routes(routes!(refactorings::create_refactoring, refactorings::list_refactorings))
        .routes(routes!(refactorings::get_refactoring, refactorings::delete_refactoring))
        .routes(routes!(refactorings::alloy_model))
        .routes(routes!(refactorings::add_specification))
        .routes(routes!(library::import, library::list_items))
        .routes(routes!(library::add_data_set))
        .routes(routes!(library::get_item, library::delete_item))
        .routes(routes!(library::export_item))
        .routes(routes!(suites::list_suites))
        .routes(routes!(suites::fetch_suite))
        .routes(routes!(challenges::create_challenge, challenges::list_challenges))
        .routes(routes!(challenges::get_challenge, challenges::delete_challenge))
        .routes(routes!(challenges::challenge_traces))
        .routes(routes!(submissions::submit, leaderboards::list_submissions))
        .routes(routes!(leaderboards::leaderboard))
        .routes(routes!(leaderboards::leaderboard_as_csv))
        .routes(routes!(challenges::change_competition))
        .routes(routes!(submissions::choose_entry))
        .routes(routes!(leaderboards::unranked))
        .routes(routes!(submissions::get_submission, submissions::delete_submission))
        .routes(routes!(miners::upload_miner, miners::list_miners))
        .routes(routes!(miners::get_miner, miners::delete_miner))
        .routes(routes!(miners::miner_files))
        .routes(routes!(miners::test_miner))
        .routes(routes!(miners::starter))
        .routes(routes!(submissions::enter_miner))
        .routes(routes!(clients::enter_client))
        .routes(routes!(clients::get_client))
        .routes(routes!(clients::ask_queries))
        .routes(routes!(clients::offer_hypothesis))
        .routes(routes!(clients::give_up))
        .routes(routes!(work::publish))
        .routes(routes!(work::unpublish))
        .routes(routes!(work::account))
        .routes(routes!(catalogue::catalogue));
    let (router, mut document) = OpenApiRouter::with_openapi(Document::openapi())
        .nest("/api/v1", version_1)
        .routes(routes!(operation::health))
        .routes(routes!(operation::metrics))
        .split_for_parts();
    document_errors(&mut document);
    let token = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
    document.components.get_or_insert_default().add_security_scheme("token", token);
    // The crate's own start-up script cannot turn deep links off.
    router
        .route_layer(from_fn(warnings::add_to_answer))
        .route_layer(from_fn_with_state(queries::Known::of(&document), queries::check))
        .route("/api/docs/index.css", get(Redirect::temporary("/static/api.css")))
        .route("/api/docs/swagger-initializer.js", get(Redirect::temporary("/static/api.js")))
        .merge(SwaggerUi::new("/api/docs").url("/api/v1/openapi.json", document))
}

/// Any operation can fail, and all fail alike.
fn document_errors(document: &mut utoipa::openapi::OpenApi) {
    let problem = ResponseBuilder::new()
        .description("An error, with its cause and the field at fault")
        .content(PROBLEM_JSON, Content::new(Some(Ref::from_schema_name("Problem"))))
        .build();
    for path in document.paths.paths.values_mut() {
        for operation in
            [&mut path.get, &mut path.post, &mut path.put, &mut path.delete].into_iter().flatten()
        {
            operation.responses.responses.insert("default".to_owned(), problem.clone().into());
        }
    }
}
