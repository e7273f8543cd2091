/// What the hooks tell the engine. `js/ops.js` lists the same operations in the same order.
#[derive(Clone, Copy)]
pub enum Op {
    Open,
    Headers,
    Chunk,
    Close,
    Fail,
    Abort,
    /// The request cannot be measured, or a hook beneath this one measures it.
    Forget,
    /// The read-ahead is full.
    Backpressure,
    /// All that an XHR holds by now.
    BodySoFar,
    /// Any event of an EventSource.
    SourceEvent,
    Delta,
    End,
    /// The app has read a POST's reply, which may name a job.
    Reply,
    /// With `debug`: a request is not looked at.
    Skip,
    TaskStart,
    TaskUseful,
    TaskEnd,
    Clear,
    Stop,
    Csv,
    /// Asks whether a request's next chunks may be held until the engine is called back.
    CanWait,
}

impl Op {
    pub fn from_number(number: u8) -> Option<Self> {
        use Op::*;
        let all = [
            Open,
            Headers,
            Chunk,
            Close,
            Fail,
            Abort,
            Forget,
            Backpressure,
            BodySoFar,
            SourceEvent,
            Delta,
            End,
            Reply,
            Skip,
            TaskStart,
            TaskUseful,
            TaskEnd,
            Clear,
            Stop,
            Csv,
            CanWait,
        ];
        all.get(usize::from(number)).copied()
    }
}
