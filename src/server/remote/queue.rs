//! The work queue in JetStream. A broker may have other people's streams, which are left alone.

use std::time::Duration;

use async_nats::jetstream::ErrorCode;
use async_nats::jetstream::consumer::{self, PullConsumer, pull};
use async_nats::jetstream::context::{
    ConsumerInfoErrorKind, GetStreamByNameErrorKind, GetStreamErrorKind,
};
use async_nats::jetstream::stream::{self, RetentionPolicy, Stream};

use super::Result;
use super::broker::Broker;
use super::topic::Topic;

const DESCRIPTION: &str = "Tasks for minerbench's workers";
const CONSUMER: &str = "workers";
/// A task is delivered again once its worker has been silent for this long.
const ACK_WAIT: Duration = Duration::from_secs(5);
/// The dispatcher's window is the bound.
const NO_LIMIT: i64 = -1;
const MAX_WAITING: i64 = 10_000;

/// The queue's name or subjects belong to this stream, which is not ours.
#[derive(Debug, thiserror::Error)]
#[error("the broker has a stream `{0}` that is not minerbench's; choose another name with --queue")]
pub(super) struct ForeignStream(String);

impl Broker {
    /// Fails with [`ForeignStream`] if using the queue would touch someone else's stream.
    pub(super) async fn check_queue(&self) -> Result<()> {
        let name = self.stream_name();
        match self.jetstream.get_stream(&name).await {
            Ok(stream) => self.check_stream(&stream).await?,
            Err(error) if is_missing(&error.kind()) => {}
            Err(error) => return Err(no_queue(error).into()),
        }
        // Such a stream would store our messages.
        for topic in [Topic::Tasks, Topic::Results, Topic::Files, Topic::Pulses] {
            match self.jetstream.stream_by_subject(self.subject(topic)).await {
                Ok(owner) if owner == name => {}
                Ok(owner) => return Err(ForeignStream(owner).into()),
                Err(error) if error.kind() == GetStreamByNameErrorKind::NotFound => {}
                Err(error) => return Err(no_queue(error).into()),
            }
        }
        Ok(())
    }

    /// Ours has our subject, and either our description or our consumer.
    async fn check_stream(&self, stream: &Stream) -> Result<()> {
        let config = &stream.cached_info().config;
        let has_our_shape = config.retention == RetentionPolicy::WorkQueue
            && config.subjects == [self.subject(Topic::Tasks)];
        let is_ours = has_our_shape
            && (config.description.as_deref() == Some(DESCRIPTION)
                || has_our_consumer(stream).await?);
        if is_ours { Ok(()) } else { Err(ForeignStream(self.stream_name()).into()) }
    }

    /// Makes the queue and its consumer, unless they are there.
    pub(super) async fn open_queue(&self) -> Result<Stream> {
        let config = stream::Config {
            name: self.stream_name(),
            description: Some(DESCRIPTION.to_owned()),
            subjects: vec![self.subject(Topic::Tasks)],
            retention: RetentionPolicy::WorkQueue,
            ..stream::Config::default()
        };
        let stream = self.jetstream.get_or_create_stream(config).await.map_err(no_queue)?;
        self.check_stream(&stream).await?;
        let config = pull::Config {
            durable_name: Some(CONSUMER.to_owned()),
            ack_wait: ACK_WAIT,
            max_ack_pending: NO_LIMIT,
            max_waiting: MAX_WAITING,
            ..pull::Config::default()
        };
        stream.get_or_create_consumer(CONSUMER, config).await?;
        Ok(stream)
    }

    pub(super) async fn consumer(&self) -> Result<PullConsumer> {
        let stream = self.jetstream.get_stream(self.stream_name()).await?;
        self.check_stream(&stream).await?;
        stream.get_consumer(CONSUMER).await
    }
}

async fn has_our_consumer(stream: &Stream) -> Result<bool> {
    match stream.consumer_info(CONSUMER).await {
        Ok(consumer::Info { config, .. }) => Ok(config.ack_wait == ACK_WAIT
            && config.max_ack_pending == NO_LIMIT
            && config.max_waiting == MAX_WAITING),
        Err(error) if error.kind() == ConsumerInfoErrorKind::NotFound => Ok(false),
        Err(error) => Err(error.into()),
    }
}

fn is_missing(kind: &GetStreamErrorKind) -> bool {
    matches!(kind, GetStreamErrorKind::JetStream(error) if error.error_code() == ErrorCode::STREAM_NOT_FOUND)
}

fn no_queue(error: impl std::fmt::Display) -> String {
    format!("cannot open the queue ({error}); is JetStream on, as with `nats-server -js`?")
}
