//! Which miner, learner or oracle to use.

use askama::Template;
use askama_web::WebTemplate;
use axum::extract::RawQuery;
use axum::response::{IntoResponse, Redirect, Response};

use super::advised_mining::AdvisedMining;
use super::form::Form;
use super::menus::Menu;
use super::ranks::Ranks;
use crate::base::diagnostic::Diagnostic;
use crate::benchmark::report::comparison::{Advice, Conditions, Pool, Question};
use crate::server::app::{App, Item};
use crate::web::compared::Compared;
use crate::web::error::Result;
use crate::web::fields::Fields;

#[derive(Template, WebTemplate)]
#[template(path = "advice.html")]
struct AdvicePage {
    form: Form,
    compared: Compared,
    menus: Vec<Menu>,
    /// The most traces that were measured.
    most: Option<u32>,
    ranks: Ranks,
    /// It is `miner`, `learner`, `oracle` or `pairing`.
    entrant: &'static str,
    /// Whether the results are ranked by precision and recall, which a weight trades off.
    takes_weight: bool,
    advice: Option<Advice>,
    mining: Option<AdvisedMining<Item>>,
}

fn question(fields: &Fields) -> std::result::Result<Question, Diagnostic> {
    let has_budget = !fields.get("traces").trim().is_empty();
    let has_weight = !fields.get("weight").trim().is_empty();
    Ok(Question {
        traces: has_budget.then(|| fields.number("traces", "a whole number")).transpose()?,
        weight: has_weight.then(|| fields.number("weight", "a number from 0 to 1")).transpose()?,
    })
}

pub(super) async fn show(
    app: App,
    compared: Compared,
    RawQuery(query): RawQuery,
) -> Result<Response> {
    if compared.chosen.is_empty() {
        return Ok(Redirect::to("/compare").into_response());
    }
    let fields = Fields::parse(query.unwrap_or_default().as_bytes());
    let question = question(&fields);
    let asked = compared.clone();
    let advise = move |pool: Pool, conditions: &Conditions| {
        let takes_weight = Advice::takes_weight(&pool, conditions);
        // The form still sends the weight of the class that it showed before.
        let question =
            question.map(|it| Question { weight: it.weight.filter(|_| takes_weight), ..it });
        let mut menus = Menu::of_conditions(&pool, conditions);
        if pool.can_be_tuned() {
            menus.extend(Menu::of_tuning(conditions));
        }
        let page = AdvicePage {
            form: Form::default(),
            ranks: Ranks::new("/advice", &pool, &asked.chosen, conditions),
            compared: asked,
            menus,
            most: Advice::most_traces(&pool, conditions),
            entrant: pool.vocabulary().entrant,
            takes_weight,
            advice: None,
            mining: None,
        };
        let advice = question.and_then(|question| Advice::new(&pool, conditions, question));
        let best = advice.as_ref().ok().and_then(|advice| advice.best.as_deref());
        let mining = best.and_then(|best| AdvisedMining::of(&pool, conditions, best));
        Ok((page, advice, mining))
    };
    let (mut page, advice, mining) = compared.with_pool(&app, "", advise).await?;
    if let Some(mining) = mining.filter(|_| crate::web::viewer().may_write()) {
        page.mining = Some(mining.in_library(&app).await?);
    }
    let (form, advice) = match advice {
        Ok(advice) => (Form::new(fields), Some(advice)),
        Err(error) => (Form::refused(fields, error.into())?, None),
    };
    Ok(form.respond(|form| AdvicePage { form, advice, ..page }))
}
