"""Charts of numbers that are computed, counted or measured as they are drawn."""

from collections.abc import Sequence
from statistics import mean, median

from matplotlib.ticker import LogLocator, MaxNLocator

from groupsig.course.costs import RevocationCosts
from groupsig.course.pictures.canvas import BLUE, GREEN, GREY, ORANGE, Picture, chart


def revocation(entries: int = 10) -> Picture:
    """What one honest visit costs as each kind of list grows."""
    costs, lengths = RevocationCosts(), sorted({0, entries // 2, entries})
    titles = ("Signer's multiplications", "Verifier's multiplications", "Signature's bytes")
    with chart(3.0, panels=3) as (figure, panels):
        for kind, look in (
            ("keys", {"color": BLUE, "marker": "s", "ms": 8, "mfc": "white"}),
            ("pseudonyms", {"color": GREEN, "marker": "o", "ms": 4, "ls": ":"}),
            ("signatures", {"color": ORANGE, "marker": "^"}),
        ):
            counted = [costs.of(**{kind: length}) for length in lengths]
            for axes, values in zip(panels, zip(*counted, strict=True), strict=True):
                axes.plot(lengths, values, label=f"a list of {kind}", clip_on=False)[0].set(**look)
                axes.annotate(
                    str(values[-1]), (entries, values[-1]), (7, -3), textcoords="offset points"
                )
        for axes, title in zip(panels, titles, strict=True):
            axes.set(title=title, xlabel="entries in the list", xticks=lengths, ylim=(0, None))
            axes.margins(x=0.12)
        figure.legend(handles=panels[0].lines, loc="outside lower center", ncols=3)
    return Picture(figure, f"the cost of each kind of revocation list, up to {entries} entries")


def powers(g: int, n: int, count: int = 130) -> Picture:
    """The powers of g modulo n, and where they begin again."""
    values = [pow(g, k, n) for k in range(count)]
    ones = [k for k, value in enumerate(values) if value == 1]
    with chart(2.5) as (figure, (axes,)):
        axes.plot(values, ".", color=BLUE)
        axes.plot(ones, [1] * len(ones), "o", color=ORANGE)
        for k in ones:
            axes.axvline(k, color=ORANGE, lw=0.8, ls="--")
        axes.set(xlabel="exponent $k$", ylabel=f"${g}^k$ mod {n}", xticks=ones)
        axes.set_title("The powers look random, until they return to 1 and repeat")
    return Picture(figure, f"the powers of {g} modulo {n} return to 1 at the exponents {ones}")


def masks(bits: int = 6, c: int = 5, secrets: tuple[int, int] = (2, 9)) -> Picture:
    """Where s = r + c·x can lie for two secrets, with a mask r below 2^bits and no modulus."""
    size, starts = 2**bits, [c * x for x in secrets]
    telling = min(1, abs(starts[1] - starts[0]) / size)
    with chart(2.0) as (figure, (axes,)):
        axes.barh([f"$x = {x}$" for x in secrets], size, 0.6, starts, color=ORANGE)
        if telling < 1:
            shared = size - abs(starts[1] - starts[0])
            axes.barh([0, 1], shared, 0.6, max(starts), color="#BBBBBB")
        axes.set(xlabel=f"the possible responses $s = r + {c}x$, for a mask $r$ below {size}")
        axes.set_xlim(0, (max(starts) + size) * 1.02)
        axes.set_title(f"A mask of {bits} bits: {telling:.1%} of responses (orange) give $x$ away")
    return Picture(
        figure, f"with a mask of {bits} bits, {telling:.1%} of responses show the secret"
    )


def samples(milliseconds: Sequence[float]) -> Picture:
    """Each run's time in order, with their mean and median."""
    with chart(2.8) as (figure, (axes,)):
        axes.plot(range(1, len(milliseconds) + 1), milliseconds, ".", color=GREY, label="one run")
        for summary, colour, style in ((mean, ORANGE, "--"), (median, BLUE, "-")):
            axes.axhline(summary(milliseconds), color=colour, ls=style, label=summary.__name__)
        axes.set(xlabel="run", ylabel="time (ms)", title="Measured on this machine")
        axes.set(yscale="log", ylim=(min(milliseconds) / 1.5, max(milliseconds) * 1.5))
        axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        axes.yaxis.set_major_formatter("{x:g}")
        axes.minorticks_off()
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        figure.legend(loc="outside right center")
    return Picture(figure, f"the times of {len(milliseconds)} runs, with their mean and median")
