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

impl AdvicePage {
    /// The query of the comparison under the same conditions.
    fn comparison_query(&self) -> String {
        let mut query = form_urlencoded::Serializer::new(String::new());
        query.extend_pairs(self.compared.chosen.parameters());
        query.extend_pairs(self.ranks.chosen.map(|rank| ("rank", rank.to_string())));
        query.extend_pairs(Menu::settled(&self.menus));
        let traces = self.advice.as_ref().and_then(|advice| advice.traces);
        let is_choice = |_: &u32| !self.form.get("traces").is_empty();
        query.extend_pairs(traces.filter(is_choice).map(|count| ("traces", count.to_string())));
        query.finish()
    }
}

fn question(fields: &Fields) -> std::result::Result<Question, Diagnostic> {
    let has_budget = !fields.get("traces").trim().is_empty();
    let has_weight = !fields.get("weight").trim().is_empty();
    Ok(Question {
        traces: has_budget.then(|| fields.number("traces", "a whole number")).transpose()?,
        weight: has_weight.then(|| fields.number("weight", "a number from 0 to 1")).transpose()?,
        metric: fields.all("metric").next().map(String::from),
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
    let metric = fields.get("metric").to_owned();
    let asked = compared.clone();
    let advise = move |pool: Pool, conditions: &Conditions| {
        let metric = Advice::unusual_metric(&pool, conditions, Some(&metric)).ok().flatten();
        let takes_weight = metric.is_none() && Advice::takes_weight(&pool, conditions);
        // The form still sends the weight of the class that it showed before.
        let question =
            question.map(|it| Question { weight: it.weight.filter(|_| takes_weight), ..it });
        let mut menus = Menu::of_conditions(&pool, conditions);
        menus.insert(0, Menu::of_metrics(&pool, metric).or("the usual one"));
        if pool.can_be_tuned() {
            menus.extend(Menu::of_tuning(conditions));
        }
        let page = AdvicePage {
            form: Form::default(),
            ranks: Ranks::new(
                "/advice",
                &pool,
                &asked.chosen,
                conditions,
                metric.map(|it| it.name),
            ),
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
    let (form, advice) = Form::answered(fields, advice.map_err(Into::into))?;
    Ok(form.respond(|form| AdvicePage { form, advice, ..page }))
}
