//! Each bundled model against traces that its standard allows and forbids.

use minerbench::internals::suite::{ProblemKind, find};
use minerbench::{Budget, ReadOptions, Reading, read};

fn source(name: &str) -> String {
    let path = format!("{}/examples/protocols/{name}.dot", env!("CARGO_MANIFEST_DIR"));
    std::fs::read_to_string(path).unwrap()
}

fn model(name: &str) -> Reading {
    read(source(name).as_bytes(), &ReadOptions::default()).unwrap()
}

#[track_caller]
fn check_automaton(name: &str, allowed: &[&str], forbidden: &[&str]) {
    let automaton = model(name).into_fsa().unwrap().content;
    for (traces, expected) in [(allowed, true), (forbidden, false)] {
        for trace in traces {
            // A misspelt label must not pass for a forbidden trace.
            let known = |label| Some(automaton.alphabet().symbol(label).expect(label));
            let word = trace.split_whitespace().map(known);
            assert_eq!(automaton.accepts(word, &Budget::unlimited()).unwrap(), expected, "{trace}");
        }
    }
}

/// A step is written `input/output`. The machine is deterministic, so it forbids any other output.
#[track_caller]
fn check_machine(name: &str, dialogues: &[&str]) {
    let machine = model(name).into_mealy().unwrap().content;
    for dialogue in dialogues {
        let mut state = machine.initial();
        for step in dialogue.split_whitespace() {
            let (input, output) = step.split_once('/').unwrap();
            let edge = machine.step(state, machine.inputs().symbol(input).expect(input)).unwrap();
            assert_eq!(machine.outputs().label(edge.output), output, "{step} in {dialogue}");
            state = edge.target;
        }
    }
}

#[test]
fn every_model_is_deterministic_and_says_what_it_follows_and_leaves_out() {
    for problem in &find("protocols").unwrap().problems {
        let name = &problem.name;
        assert!(problem.summary().unwrap().contains(", after "), "{name}");
        assert!(source(name).contains("// Left out: "), "{name}");
        let reading = model(name);
        assert!(reading.warnings.is_empty(), "{name}: {:?}", reading.warnings);
        if problem.kind == ProblemKind::Machine {
            let machine = reading.into_mealy().unwrap().content;
            assert!(machine.is_deterministic() && machine.is_complete(), "{name}");
        } else {
            assert!(reading.into_fsa().unwrap().content.is_deterministic(), "{name}");
        }
    }
}

#[test]
fn tcp_opens_and_closes_as_in_the_figures_of_its_standard() {
    let allowed = [
        // These are the two sides of the usual handshake and the usual close.
        "active_open recv_syn_ack send recv_data close recv_ack recv_fin timeout",
        "passive_open recv_syn recv_ack recv_data recv_fin send close recv_ack",
        // Both sides open, and then close, at the same time.
        "active_open recv_syn recv_ack close recv_fin recv_ack timeout",
        // A listener recovers from an old duplicate SYN.
        "passive_open recv_syn recv_rst recv_syn recv_ack close recv_fin_ack timeout",
        "active_open recv_rst",
        "active_open recv_syn_ack close recv_data recv_ack recv_data recv_fin timeout",
    ];
    let forbidden = [
        "active_open recv_syn_ack close send recv_ack recv_fin timeout",
        "active_open recv_syn_ack recv_fin recv_data close recv_ack",
        "active_open recv_syn_ack close recv_ack recv_fin",
        "passive_open recv_syn recv_ack recv_fin close recv_ack timeout",
        "active_open recv_syn recv_rst recv_syn recv_ack recv_rst",
        "passive_open recv_syn_ack recv_rst",
    ];
    check_automaton("tcp", &allowed, &forbidden);
}

#[test]
fn tls_authenticates_the_server_before_any_data() {
    let connection = |handshake: &str| {
        format!(
            "send_client_hello recv_server_hello recv_encrypted_extensions {handshake} \
             send_finished send_data send_close_notify recv_data recv_close_notify"
        )
    };
    let server = "recv_certificate recv_certificate_verify recv_finished";
    let asked = |answer: &str| connection(&format!("recv_certificate_request {server} {answer}"));
    let retry = "send_client_hello recv_hello_retry_request ";
    let allowed = [
        connection(server),
        connection("recv_finished"),
        asked("send_certificate send_certificate_verify"),
        asked("send_empty_certificate"),
        format!("{retry}{}", connection(server)),
    ];
    let forbidden = [
        connection("recv_certificate recv_finished"),
        connection("recv_certificate_request recv_finished send_empty_certificate"),
        connection(&format!("{server} send_certificate send_certificate_verify")),
        connection(&format!("{server} send_data")),
        asked(""),
        asked("send_certificate"),
        format!("{retry}{retry}{}", connection(server)),
        connection(server).replace("recv_data", "send_data"),
    ];
    let (allowed, forbidden) = (allowed.each_ref(), forbidden.each_ref());
    check_automaton("tls-client", &allowed.map(String::as_str), &forbidden.map(String::as_str));
}

#[test]
fn an_http2_stream_carries_nothing_in_a_direction_that_has_ended() {
    let allowed = [
        "send_headers send_end_stream recv_headers recv_data recv_end_stream",
        "recv_headers recv_data send_headers send_end_stream recv_data recv_end_stream",
        "send_push_promise send_headers send_data send_end_stream",
        "recv_push_promise send_reset",
    ];
    let forbidden = [
        "send_data send_reset",
        "send_reset",
        "send_headers send_end_stream send_data recv_end_stream",
        "recv_push_promise recv_headers send_data recv_end_stream",
        "send_push_promise send_data send_reset",
        "send_headers recv_reset send_reset",
    ];
    check_automaton("http2-stream", &allowed, &forbidden);
}

#[test]
fn a_websocket_mixes_only_control_frames_into_a_message() {
    let allowed = [
        "send_upgrade recv_refusal",
        "send_upgrade recv_accept send_message send_close recv_message recv_close",
        "send_upgrade recv_accept send_first_fragment recv_ping send_pong send_fragment \
         recv_close send_last_fragment send_close",
    ];
    let forbidden = [
        "send_upgrade send_message recv_accept send_close recv_close",
        "send_upgrade recv_accept send_first_fragment send_message send_last_fragment send_close recv_close",
        "send_upgrade recv_accept send_fragment send_close recv_close",
        "send_upgrade recv_accept send_close send_message recv_close",
        "send_upgrade recv_accept recv_close recv_message send_close",
        "send_upgrade recv_accept recv_close",
    ];
    check_automaton("websocket-client", &allowed, &forbidden);
}

#[test]
fn a_dhcp_client_renews_before_it_rebinds_and_starts_over_when_refused() {
    let allowed = [
        "send_discover recv_offer recv_offer send_request recv_ack send_release",
        "send_request recv_ack t1_expires send_request t2_expires send_request recv_ack",
        "send_request recv_nak send_discover recv_offer send_request recv_ack",
        "send_request recv_ack send_decline send_discover recv_offer send_request recv_ack",
    ];
    let forbidden = [
        "send_discover send_request recv_ack",
        "send_discover recv_offer recv_ack",
        "send_request recv_ack t2_expires send_request recv_ack",
        "send_request recv_nak send_request recv_ack",
        "send_request recv_ack t1_expires send_request t2_expires send_request lease_expires recv_ack",
    ];
    check_automaton("dhcp-client", &allowed, &forbidden);
}

#[test]
fn an_smtp_client_names_sender_and_recipients_before_its_data() {
    let allowed = [
        "EHLO MAIL RCPT RCPT DATA text text end_of_data QUIT",
        "NOOP RSET EHLO MAIL RCPT RSET MAIL RCPT DATA end_of_data MAIL QUIT",
    ];
    let forbidden = [
        "RSET MAIL RCPT DATA end_of_data QUIT",
        "EHLO MAIL DATA end_of_data QUIT",
        "EHLO MAIL MAIL QUIT",
        "EHLO MAIL EHLO RCPT QUIT",
        "EHLO MAIL RCPT DATA end_of_data RCPT QUIT",
        "EHLO MAIL RCPT DATA end_of_data",
    ];
    check_automaton("smtp-client", &allowed, &forbidden);
}

/// Holds the automaton against an iterator over up to six elements, on every trace of six calls.
#[test]
fn the_iterator_allows_exactly_what_some_collection_does() {
    const CALLS: [&str; 4] = ["hasNext_true", "hasNext_false", "next", "remove"];
    let works = |calls: &[&str], mut left: usize| {
        let mut may_remove = false;
        calls.iter().all(|&call| match call {
            "next" if left > 0 => {
                left -= 1;
                may_remove = true;
                true
            }
            "remove" => std::mem::take(&mut may_remove),
            "hasNext_false" => left == 0,
            _ => left > 0,
        })
    };
    let (mut allowed, mut forbidden) = (Vec::new(), Vec::new());
    for number in 0..4_usize.pow(6) {
        let calls = Vec::from_iter((0..6).map(|place| CALLS[(number >> (2 * place)) % 4]));
        let is_possible = (0..=6).any(|size| works(&calls, size));
        let traces = if is_possible { &mut allowed } else { &mut forbidden };
        traces.push(format!("iterator {}", calls.join(" ")));
    }
    let [allowed, forbidden] =
        [&allowed, &forbidden].map(|traces| Vec::from_iter(traces.iter().map(String::as_str)));
    check_automaton("iterator", &allowed, &forbidden);
}

#[test]
fn an_smtp_server_refuses_commands_out_of_order() {
    let dialogues = [
        "EHLO/250 MAIL/250 RCPT_known/250 RCPT_unknown/550 DATA/354 end_of_data/250 QUIT/221 NOOP/none",
        "NOOP/250 RSET/250 MAIL/503 EHLO/250 RCPT_known/503 DATA/503 end_of_data/500",
        "EHLO/250 MAIL/250 MAIL/503 RCPT_unknown/550 DATA/503 EHLO/250 RCPT_known/503",
        "EHLO/250 MAIL/250 RCPT_known/250 DATA/354 QUIT/none RSET/none end_of_data/250 DATA/503",
    ];
    check_machine("smtp-server", &dialogues);
}

#[test]
fn a_pop3_server_removes_a_message_only_on_quit() {
    let login = "USER/ok PASS_right/ok";
    let dialogues = [
        "STAT/error PASS_right/error USER/ok PASS_wrong/error PASS_right/error QUIT/ok USER/none",
        &format!(
            "{login} RETR/ok_message DELE/ok RETR/error DELE/error STAT/ok_0 RSET/ok STAT/ok_1"
        ),
        &format!("{login} DELE/ok QUIT/ok reconnect/ok {login} RSET/ok STAT/ok_0 RETR/error"),
        &format!("{login} DELE/ok reconnect/ok NOOP/error {login} USER/error STAT/ok_1"),
    ];
    check_machine("pop3-server", &dialogues);
}

#[test]
fn an_mqtt_broker_keeps_sessions_and_retained_messages() {
    let dialogues = [
        "ping/closed connect_clean/connack ping/pingresp connect_clean/closed ping/closed",
        "connect_clean/connack publish/none subscribe/suback publish/message unsubscribe/unsuback \
         publish/none",
        "connect_keep/connack subscribe/suback disconnect/closed connect_keep/connack_session_present \
         publish/message disconnect/closed connect_clean/connack publish/none disconnect/closed \
         connect_keep/connack",
        "connect_clean/connack publish_retained/none disconnect/closed connect_clean/connack \
         subscribe/suback_and_retained publish/message subscribe/suback_and_retained \
         clear_retained/message subscribe/suback",
    ];
    check_machine("mqtt-broker", &dialogues);
}
