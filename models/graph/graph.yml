models:
  - name: keyed_requests
    description: One row for each request, with no more than the graph needs, in integers.

  - name: keyed_arrivals
    description: >
      Liu's Algorithm I. A request more than tau_s after its client's previous one is a head; every other
      request adds 1 to the edge from the latest head's object to its own. One row for each edge, and one with
      a null source for each object that heads, whose weight counts those heads.

  - name: keyed_edges
    description: One row for each edge.
    data_tests:
      - grain: {arguments: {columns: [source_key, target_key]}}
    columns:
      - {name: source_key, description: The key of the head's object.}
      - {name: target_key, description: The key of the following request's object.}
      - {name: weight, description: &weight How many requests for the target followed a head for the source.}

  - name: objects
    description: One row for each object, with its key. `nodes` adds the verdict and describes the columns.
    data_tests:
      - grain: {arguments: {columns: [object_key]}}
      - always: {arguments: {condition: p between 0 and 1}}

  - name: rho_curve
    description: The whole numbers that Algorithm II compares. One row for each ρ from 0 to 1 in steps of 0.01.
    data_tests:
      - grain: {arguments: {columns: [rho]}}
    columns:
      - {name: rho, description: &rho The threshold on p.}
      - {name: n_primary, description: Requests for objects with p ≥ ρ.}
      - {name: n_requests, description: All requests.}
      - {name: n_certain, description: Requests for objects with p ≥ ρ₀.}
      - {name: n_following, description: Requests for the other objects that have an edge from one of those.}

  - name: rho_search
    description: One row for each step of Liu's Algorithm II, carried on to ρ = 0 to show the whole curve.
    data_tests:
      - grain: {arguments: {columns: [rho]}}
    columns:
      - {name: rho, description: *rho}
      - {name: phi, description: The share of requests that are primary at this ρ.}
      - {name: phi0, description: The share expected from ρ₀. Null where no object reaches ρ₀.}
      - {name: is_chosen, description: "Whether this ρ is in use: the largest with φ ≥ φ₀, or ρ₀ without a search."}

  - name: nodes
    description: One row for each object of Liu's request dependency graph.
    data_tests:
      - grain: {arguments: {columns: [object]}}
    columns:
      - {name: object, description: '{{ doc("object") }}'}
      - {name: domain, description: '{{ doc("domain") }}'}
      - {name: occurrences, description: How often it was requested (the paper's S).}
      - {name: weight_in, description: The weight of its incoming edges.}
      - {name: p, description: "1 − weight_in / occurrences: the share of its requests that are heads."}
      - {name: is_primary, description: Whether p ≥ ρ.}

  - name: edges
    description: One row for each edge of Liu's request dependency graph, self-loops included.
    data_tests:
      - grain: {arguments: {columns: [source, target]}}
    columns:
      - {name: source, description: The head's object.}
      - {name: target, description: The following request's object.}
      - {name: weight, description: *weight}

  - name: liu_clicks
    description: Liu's own verdict. One row for each request for a primary object.
    data_tests:
      - grain: {arguments: {columns: [request_id]}}
    columns:
      - {name: request_id, description: '{{ doc("request_id") }}'}
      - {name: ts, description: '{{ doc("ts") }}'}
      - {name: client, description: '{{ doc("client") }}'}
      - {name: domain, description: '{{ doc("domain") }}'}
      - {name: url, description: '{{ doc("url") }}'}
      - {name: probability, description: The object's p.}

unit_tests:
  - name: a_gap_of_exactly_tau_is_no_head_and_self_loops_count
    model: keyed_arrivals
    overrides:
      vars: {tau_s: 3}
    given:
      - input: ref('keyed_requests')
        rows:
          - {request_id: 1, client_key: 1, object_key: 10, ts_us: 2000000}
          - {request_id: 2, client_key: 1, object_key: 11, ts_us: 5000000}
          - {request_id: 3, client_key: 1, object_key: 10, ts_us: 5000000}
          - {request_id: 4, client_key: 1, object_key: 11, ts_us: 6000002}
          - {request_id: 6, client_key: 1, object_key: 11, ts_us: 9000003}
          - {request_id: 5, client_key: 1, object_key: 12, ts_us: 9000003}
          - {request_id: 7, client_key: 2, object_key: 11, ts_us: 9000004}
    expect:
      rows:
        - {source_key: 10, target_key: 11, weight: 2}
        - {source_key: 10, target_key: 10, weight: 1}
        - {source_key: 12, target_key: 11, weight: 1}
        - {source_key: null, target_key: 10, weight: 1}
        - {source_key: null, target_key: 11, weight: 1}
        - {source_key: null, target_key: 12, weight: 1}

  - name: an_object_is_a_url_without_its_fragment_or_else_the_domain
    model: objects
    given:
      - input: ref('stg_requests')
        rows:
          - {url: "http://a.example/?q=1#top", domain: a.example}
          - {url: "http://a.example/?q=1", domain: a.example}
          - {url: "http://a.example/?q=2", domain: a.example}
          - {url: null, domain: a.example}
      - input: ref('keyed_arrivals')
        rows: []
    expect:
      rows:
        - {object: "http://a.example/?q=1", occurrences: 2, weight_in: 2, p: 0}
        - {object: "http://a.example/?q=2", occurrences: 1, weight_in: 1, p: 0}
        - {object: a.example, occurrences: 1, weight_in: 1, p: 0}

  - name: p_equal_to_rho_is_primary
    model: nodes
    overrides:
      vars: {rho: 0.9}
    given:
      - input: ref('objects')
        rows:
          - {object: at, p: 0.9}
          - {object: below, p: 0.8999}
    expect:
      rows:
        - {object: at, is_primary: true}
        - {object: below, is_primary: false}

  - name: phi0_is_unknown_where_no_object_is_certain
    model: rho_search
    overrides:
      vars: {rho: 0.9}
    given:
      - input: ref('rho_curve')
        rows:
          - {rho: 0.9, n_primary: 0, n_requests: 8, n_certain: 0, n_following: 0}
          - {rho: 0.5, n_primary: 2, n_requests: 8, n_certain: 1, n_following: 3}
    expect:
      rows:
        - {rho: 0.9, phi: 0, phi0: null, is_chosen: true}
        - {rho: 0.5, phi: 0.25, phi0: 0.25, is_chosen: false}

  - name: phi0_counts_the_certain_objects_and_those_that_follow_them
    model: rho_curve
    overrides:
      vars: {rho0: 0.9}
      macros: {integers: (select 90 as n union all select 89 union all select 0)}
    given:
      - input: ref('objects')
        rows:
          - {object_key: 1, occurrences: 10, weight_in: 1, p: 0.9}
          - {object_key: 2, occurrences: 1000, weight_in: 101, p: 0.899}
          - {object_key: 3, occurrences: 7, weight_in: 7, p: 0}
      - input: ref('keyed_edges')
        rows:
          - {source_key: 1, target_key: 1}
          - {source_key: 1, target_key: 2}
          - {source_key: 2, target_key: 3}
    expect:
      rows:
        - {rho: 0.9, n_primary: 10, n_certain: 10, n_following: 1000}
        - {rho: 0.89, n_primary: 1010, n_certain: 10, n_following: 1000}
        - {rho: 0, n_primary: 1017, n_certain: 10, n_following: 1000}

  - name: every_request_for_a_primary_object_is_a_click
    model: liu_clicks
    given:
      - input: ref('nodes')
        rows:
          - {object: "http://a.example/", is_primary: true}
          - {object: "http://a.example/logo", is_primary: false}
          - {object: b.example, is_primary: true}
      - input: ref('requests')
        rows:
          - {request_id: 1, url: "http://a.example/#top"}
          - {request_id: 2, url: "http://a.example/logo"}
          - {request_id: 3, domain: b.example}
    expect:
      rows: [{request_id: 1}, {request_id: 3}]
