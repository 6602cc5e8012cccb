import numpy as np
import pytest

from optim_core.errors import InputError
from optim_core.formula import Note, read_rule
from tests.formula.evaluation import assert_same, evaluate

START = np.array([1.5, -0.8])
LR, RHO, BETA2, EPS = 0.05, 0.8, 0.95, 1e-3
SLIDERS = {
    **dict.fromkeys(["lr", "eta", "alpha", "learning_rate"], LR),
    **dict.fromkeys(["rho", "mu", "gamma", "momentum", "beta1", "b1", "b_1"], RHO),
    **dict.fromkeys(["beta2", "b2", "b_2", "decay_rate"], BETA2),
    **dict.fromkeys(["eps", "epsilon", "e"], EPS),
}
STEPS = range(1, 8)


def gradient(x):
    return x**3 + 2 * x


def run(text):
    rule = read_rule(text)
    x, states = START, dict.fromkeys(rule.states, 0.0)
    for t in STEPS:
        symbols = {name: SLIDERS[name] for name in rule.constants}
        symbols |= {"x": x, "g": gradient(x), "t": t}
        symbols |= {f"state:{name}": value for name, value in states.items()}
        for k, point in enumerate(rule.look_aheads):
            symbols[f"ahead:{k}"] = gradient(evaluate(rule.graph, point, symbols))
        x = evaluate(rule.graph, rule.x, symbols)
        states = {name: evaluate(rule.graph, node, symbols) for name, node in rule.states.items()}
    return x


def descent(x=START):
    for _ in STEPS:
        x = x - LR * gradient(x)
    return x


def decaying(x=START):
    for t in STEPS:
        x = x - LR / t**0.5 * gradient(x)
    return x


def clipped(x=START):
    for _ in STEPS:
        x = x - LR * np.clip(gradient(x), -1, 1)
    return x


def momentum(x=START, v=0):
    for _ in STEPS:
        v = RHO * v + gradient(x)
        x = x - LR * v
    return x


def stale_momentum(x=START, v=0):
    for _ in STEPS:
        x, v = x - LR * v, RHO * v + gradient(x)
    return x


def nesterov(x=START, v=0):
    for _ in STEPS:
        v = RHO * v - LR * gradient(x + RHO * v)
        x = x + v
    return x


def rmsprop(x=START, s=0):
    for _ in STEPS:
        s = BETA2 * s + (1 - BETA2) * gradient(x) ** 2
        x = x - LR * gradient(x) / np.sqrt(s + EPS)
    return x


def adam(x=START, m=0, v=0):
    for t in STEPS:
        m = RHO * m + (1 - RHO) * gradient(x)
        v = BETA2 * v + (1 - BETA2) * gradient(x) ** 2
        x = x - LR * m / (1 - RHO**t) / (np.sqrt(v / (1 - BETA2**t)) + EPS)
    return x


RULES = {
    descent: [
        "x -= lr*g",
        "x = theta - lr*g",
        "x += -learning_rate * dx",
        "θ ← θ − η∇f(θ)",
        "w := w - α grad",
        "x <- x - lr*grad(x)",
        r"\theta_{t+1} = \theta_t - \eta \nabla_\theta J(\theta_t)",
        r"\mathbf{x}_{k+1} \leftarrow \mathbf{x}_k - \alpha \nabla f(\mathbf{x}_k)",
        "x_t = x_{t-1} - lr g_{t-1}",
        "x_t = x_t - lr*g_t",
        "x[t+1] = x[t] - lr*f'(x[t])",
        "dx = -lr*g; x += dx",
        "Δx = -ηg\nx = x + Δx",
        "lr = 0.05  # fixed\nx -= lr*g",
        "def step(x, g, lr):\n    x = x - self.lr*g\n    return x",
        "x－＝lr＊g；",
    ],
    decaying: [
        "x_{k+1} = x_k - lr g_k/√k",
        "x -= lr/sqrt(t) * g",
        "t += 1\nlr_t = lr/√t\nx -= lr_t g",
    ],
    clipped: ["g = clip(g, -1, 1); x -= lr*g", "dx = np.clip(dx, -1, 1); x -= lr*dx"],
    momentum: [
        "v = rho*v + g\nx -= lr*v",
        "buf *= momentum; buf += g; param -= lr*buf",
        "v = γv + g, x = x - ηv",
        "v_t = mu v_{t-1} + g_t\nx_t = x_{t-1} - lr v_t",
        "v_t = mu*v_t-1 + g_t\nx_t+1 = x_t - lr*v_t",
        "vₜ₊₁ = ρvₜ + gₜ; xₜ₊₁ = xₜ − αvₜ₊₁",
        "v_t = rho*v + g; x -= lr*v_t",
        r"\begin{aligned} v &\leftarrow \rho v + g \\ x &\leftarrow x - \eta v \end{aligned}",
    ],
    stale_momentum: ["x -= lr*v; v = rho*v + g", "v_t = rho v_{t-1} + g; x -= lr v_{t-1}"],
    nesterov: [
        "v = mu*v - lr*grad(x + mu*v)\nx += v",
        "v = μv − η∇f(x + μv); x = x + v",
        "v = mu*v - lr*g(x + mu*v); x += v",
        "x_ahead = x + mu*v\ndx_ahead = evaluate_gradient(x_ahead)\nv = mu*v - lr*dx_ahead\nx += v",
        "x += mu*v; v = mu*v - lr*grad(x); x -= lr*grad(x)",
    ],
    rmsprop: [
        "cache = decay_rate*cache + (1 - decay_rate)*dx**2\nx += -lr*dx/np.sqrt(cache + eps)",
        "G = β₂G + (1−β₂)g²; x = x − η/√(G+ε) ⊙ g",
        "s = b2*s + (1-b2) g^2; x -= lr*g/sqrt(s + e)",
    ],
    adam: [
        """t += 1
        m = beta1*m + (1-beta1)*g
        v = beta2*v + (1-beta2)*g**2
        m_hat = m/(1 - beta1**t)
        vhat = v/(1 - beta2**t)
        x -= lr*m_hat/(np.sqrt(v_hat) + epsilon)""",
        """t ← t + 1
        g_t ← ∇_θ f_t(θ_{t−1})
        m_t ← β₁ · m_{t−1} + (1 − β₁) · g_t
        v_t ← β₂ · v_{t−1} + (1 − β₂) · g_t²
        m̂_t ← m_t/(1 − β₁ᵗ)
        v̂_t ← v_t/(1 − β₂ᵗ)
        θ_t ← θ_{t−1} − α · m̂_t/(√v̂_t + ε)""",
        r"""m_t = \beta_1 m_{t-1} + (1-\beta_1) g_t \\
        v_t = \beta_2 v_{t-1} + (1-\beta_2) g_t^2 \\
        \hat{m}_t = \frac{m_t}{1-\beta_1^t}, \quad \hat v_t = \frac{v_t}{1-\beta_2^t} \\
        \theta_{t+1} = \theta_t - \frac{\eta}{\sqrt{\hat{v}_t}+\epsilon} \hat{m}_t""",
        """m = b1*m + (1-b1)*dx
        mt = m / (1-b1**t)
        v = b2*v + (1-b2)*(dx**2)
        vt = v / (1-b2**t)
        x += - learning_rate * mt / (np.sqrt(vt) + eps)""",
    ],
}


@pytest.mark.parametrize(
    ("text", "reference"), [(text, rule) for rule, texts in RULES.items() for text in texts]
)
def test_a_rule_and_its_echo_step_like_the_loop(text, reference):
    assert_same(run(text), reference())
    assert_same(run("\n".join(read_rule(text).latex)), reference())


def test_adding_the_gradient_climbs():
    assert np.all(np.abs(run("x += 0.01*g")) > np.abs(START))


def test_only_names_read_before_their_line_are_state():
    rule = read_rule(RULES[adam][0])
    assert list(rule.states) == ["m", "v"]
    assert rule.constants == ("beta1", "beta2", "lr", "epsilon")
    assert [note.code for note in rule.notes] == ["rule_step_counted", "rule_states"]
    assert read_rule(RULES[adam][1]).constants == ("beta1", "beta2", "alpha", "eps")


def test_a_line_that_moves_nothing_is_pointed_out():
    assert Note("rule_unused", {"name": "y"}) in read_rule("x -= lr*g; y -= lr*g").notes


def test_a_point_is_asked_for_once_and_the_position_never():
    assert read_rule("x -= grad(x)").look_aheads == ()
    assert len(read_rule("x -= grad(x - g) + grad(x - g) + grad(x - grad(x - g))").look_aheads) == 2


@pytest.mark.parametrize(
    ("marked", "code"),
    [
        ("▸v = rho*v + g", "rule_no_update"),
        ("▸lr *= 0.99; x -= lr*g", "rule_stays_zero"),
        ("▸x - lr*g", "rule_not_assignment"),
        ("▸2x = g", "rule_not_assignment"),
        ("▸g = 1; x -= g", "rule_assigns_gradient"),
        ("▸t = 2t; x -= g", "rule_assigns_step"),
        ("▸v = 0; v = rho*v + g; x -= v", "rule_initial_value"),
        ("x -= grad(x) + ▸g(1 - b)", "rule_gradient_point"),
        ("x -= ▸velocity", "rule_unknown_word"),
        ("m = m + g; x -= ▸m_hat", "rule_unknown_word"),
        ("x -= g - ▸g_prev", "rule_unknown_word"),
        ("x -= ▸learning_rat*g", "formula_did_you_mean"),
        ("cache += g^2; x -= g/▸cahce", "formula_did_you_mean"),
        ("m = m + g; x -= ▸mt", "formula_did_you_mean"),
        ("s += ▸g2; x -= g/s", "formula_ambiguous"),
        ("x_{t+1} = x_t - g + b(x_t - ▸x_{t-1})", "rule_step_index"),
        ("x_t = x_{t-1} - ▸g_t + g_{t-1}", "rule_step_index"),
        ("x_{t+1} = x_t - ▸g_{t-1}", "rule_step_index"),
        ("x -= ▸v_t; v_t = v_{t-1} + g", "rule_step_index"),
        ("x -= g/▸norm(g)", "formula_vector"),
        ("x -= ▸f(x) g", "formula_unknown_function"),
        ("▸for i in steps: x -= g", "formula_condition"),
        ("".join(f"s{i} += g;" for i in range(8)) + "▸u += g; x -= u", "rule_states"),
        ("x -= grad(2x) + grad(3x) + grad(4x) + grad(5x) + ▸grad(6x)", "rule_look_aheads"),
    ],
)
def test_refusals(marked, code):
    with pytest.raises(InputError) as caught:
        read_rule(marked.replace("▸", ""))
    assert (caught.value.code, caught.value.position) == (code, marked.index("▸"))
