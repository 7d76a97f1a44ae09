//! Closes the connection when a route has not read a chunked body to its end.

use std::{
    cell::RefCell,
    pin::Pin,
    rc::Rc,
    task::{self, Poll},
};

use actix_web::{
    HttpMessage,
    body::{BodySize, BoxBody, MessageBody},
    dev::{Payload, ServiceRequest, ServiceResponse},
    http::header,
    middleware::Next,
    web::Bytes,
};
use futures_util::{StreamExt, stream};

/// If a chunked body is dropped unread, Actix drains it with no limit on size or time. If it is
/// still held when the response has been written, Actix closes the connection instead. So this
/// keeps the body alive until then.
pub async fn hold(
    mut request: ServiceRequest,
    next: Next<impl MessageBody + 'static>,
) -> actix_web::Result<ServiceResponse> {
    let held = request
        .headers()
        .contains_key(header::TRANSFER_ENCODING)
        .then(|| {
            let held = Rc::new(RefCell::new(request.take_payload()));
            let read = held.clone();
            let payload =
                stream::poll_fn(move |context| read.borrow_mut().poll_next_unpin(context))
                    .boxed_local();
            request.set_payload(Payload::Stream { payload });
            held
        });
    Ok(next.call(request).await?.map_body(|_, body| match held {
        Some(held) => Holding {
            body: body.boxed(),
            _held: held,
        }
        .boxed(),
        None => body.boxed(),
    }))
}

struct Holding {
    body: BoxBody,
    _held: Rc<RefCell<Payload>>,
}

impl MessageBody for Holding {
    type Error = <BoxBody as MessageBody>::Error;

    fn size(&self) -> BodySize {
        self.body.size()
    }

    fn poll_next(
        mut self: Pin<&mut Self>,
        context: &mut task::Context,
    ) -> Poll<Option<Result<Bytes, Self::Error>>> {
        Pin::new(&mut self.body).poll_next(context)
    }
}
