"""A token, and the issuer's signature in it."""

from groupsig.core.checks import require
from groupsig.core.encoding import Bytes, Flag
from groupsig.core.errors import DecodeError
from groupsig.core.messages import Layout, Message, Nested
from groupsig.core.tracing import step
from groupsig.schemes.common.credentials.codecs import OrNone
from groupsig.schemes.uprove.groups import Member
from groupsig.schemes.uprove.hashes import H_token, H_UIDt
from groupsig.schemes.uprove.keys import IssuerParameters


class Token(Message[IssuerParameters]):
    """h = γ^α, signed blindly. Every showing carries all of it, which is what links them."""

    device: bool
    """Whether it is device-protected."""
    UIDp: bytes
    h: Member
    TI: bytes
    """Token information: set by the issuer, and always shown."""
    PI: bytes
    """Prover information: set by the user, hidden from the issuer, and always shown."""
    sigma_z_prime: Member
    sigma_c_prime: int
    sigma_r_prime: int

    @staticmethod
    def layout(ipk: IssuerParameters) -> Layout:
        return {
            "device": Flag(),
            "UIDp": Bytes(),
            "h": ipk.group.G,
            **dict.fromkeys(("TI", "PI"), Bytes()),
            "sigma_z_prime": ipk.group.G,
            **dict.fromkeys(("sigma_c_prime", "sigma_r_prime"), ipk.scalar),
        }

    def __post_init__(self) -> None:
        refuse_unbound(self.context, self.TI, self.device)


def refuse_unbound(ipk: IssuerParameters, TI: bytes, device: bool) -> None:
    """Without g_t^x_t nothing binds these two, so anyone could set them."""
    if ipk.profile and (TI or device):
        raise DecodeError("in the paper's profile a token has no token information and no device")


class TokenKey(Message[IssuerParameters], secret=True):
    """A token with its private key, and the public key of the device that protects it."""

    token: Token
    alpha_inverse: int
    h_d: Member | None

    @staticmethod
    def layout(ipk: IssuerParameters) -> Layout:
        return {
            "token": Nested(Token, ipk),
            "alpha_inverse": ipk.scalar,
            "h_d": OrNone(ipk.group.G),
        }


def identifier(ipk: IssuerParameters, T: Token) -> bytes:
    """ComputeTokenID: UIDt."""
    return H_UIDt(ipk, T.h, T.sigma_z_prime, T.sigma_c_prime, T.sigma_r_prime)


@step("Verify token", party="Verifier")
def verify_token(ipk: IssuerParameters, T: Token) -> None:
    """VerifyTokenSignature. Raises `InvalidSignature`. Costs 4 powers.

    Alone, it binds no attribute and can be replayed. But the user of Sene et al. does no work in
    verification, so we read this as what they timed.
    """
    G, g, g0, h, sigma_z_prime = ipk.group.G, ipk.group.g, ipk.g0, T.h, T.sigma_z_prime
    sigma_c_prime, sigma_r_prime = T.sigma_c_prime, T.sigma_r_prime

    require(T.UIDp == ipk.UIDp, "issuer", "the token names another issuer")
    # With α = 0, a user gets a valid signature on h = 1, which holds none of the attributes.
    require(not h.is_identity, "h-not-one", "the token's public key h is 1")
    sigma_a_prime = g**sigma_r_prime * g0**-sigma_c_prime
    sigma_b_prime = G.product((h, sigma_r_prime), (sigma_z_prime, -sigma_c_prime))
    require(
        sigma_c_prime == H_token(ipk, h, T.PI, sigma_z_prime, sigma_a_prime, sigma_b_prime),
        "token-signature",
        "the token's signature is false: this issuer did not issue it, or it is altered",
    )
