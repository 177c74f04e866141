{{ arrivals(ref('keyed_requests'), var('tau_s')) }}
