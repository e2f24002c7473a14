//! What a spec can choose from.

use axum::Json;
use serde::Serialize;
use utoipa::ToSchema;

use crate::base::parameters::{Description, Parameter, descriptions};
use crate::benchmark::experiment::Machines;
use crate::learning::{CONDITIONS, LEARNERS, ORACLES};
use crate::mining::miners::MINERS;
use crate::mining::programs::{
    CLASS_PARAMETERS, PRESETS, Preset, SAMPLING_PARAMETERS, STAMINA, STRATEGIES,
};
use crate::mining::scoring;
use crate::processes::sandbox::Confinement;
use crate::server::app::App;
use crate::web::error::Result;

#[derive(Serialize, ToSchema)]
pub(super) struct Catalogue {
    classes: Vec<Preset>,
    /// What a class of your own can set.
    class_parameters: Vec<Parameter>,
    /// Classes that are no programs.
    other_classes: Vec<Description>,
    strategies: Vec<Description>,
    /// What every strategy takes, besides its own.
    strategy_parameters: Vec<Parameter>,
    miners: Vec<Description>,
    measures: Vec<Description>,
    learners: Vec<Description>,
    oracles: Vec<Description>,
    /// What every oracle takes, besides its own.
    oracle_parameters: Vec<Parameter>,
    /// Classes of Mealy machines.
    machines: Vec<Description>,
    /// How uploaded miners, learners and oracles run here; null if they do not.
    confinement: Option<Confinement>,
    /// What they can run on.
    runtimes: Vec<String>,
}

/// List the classes, strategies, miners, measures, learners and oracles, with their parameters
#[utoipa::path(get, path = "/catalogue", tag = "server", responses((status = 200, description = "The catalogue", body = Catalogue)))]
pub(super) async fn catalogue(app: App) -> Result<Json<Catalogue>> {
    Ok(Json(Catalogue {
        classes: PRESETS.to_vec(),
        class_parameters: CLASS_PARAMETERS.to_vec(),
        other_classes: vec![STAMINA],
        strategies: descriptions(STRATEGIES),
        strategy_parameters: SAMPLING_PARAMETERS.to_vec(),
        miners: descriptions(MINERS),
        measures: descriptions(scoring::measures_of_specs()),
        learners: descriptions(LEARNERS),
        oracles: descriptions(ORACLES),
        oracle_parameters: CONDITIONS.to_vec(),
        machines: Machines::descriptions().collect(),
        confinement: app.confinement().ok(),
        runtimes: app.runtimes().await?,
    }))
}
