import pytest

from groupsig import ParameterError, TimingFileError, schemes, timings
from groupsig.algebra import TateCurve
from groupsig.core.files import data_folder
from groupsig.models import cost, traces
from groupsig.models.cost.device import Device, Primitive, embedding_degree
from groupsig.models.cost.primitives import devices
from groupsig.models.traces import Work
from groupsig.timings.schema import Row

CARD_RSA = "LENGTH_RSA_2048 ALG_RSA_NOPAD data length=256"


def timed(seconds, device="test"):
    """Made-up timings, by label."""
    return timings.frame(
        Row(device, operation=label, value=value, origin="imported")
        for label, value in seconds.items()
    )


def one(prediction, operation, party=None):
    table = prediction.table("party", operation)
    (row,) = table[table["party"].fillna("") == (party or "")].to_dict("records")
    return row


@pytest.mark.parametrize(
    ("label", "expected"),
    [
        ("rsa 2048 sign", ("modexp", 0.5, 1024, 1024, 0)),
        ("signRSA3072", ("modexp", 0.5, 1536, 1536, 0)),
        ("RSA 1024 Public", ("modexp", 1.2 * 1024 / 17, 1024, 1024, 0)),
        ("modexp 2048", ("modexp", 1, 2048, 2048, 0)),
        ("modexp 1000", ("modexp", 1, 1000, 1000, 0)),
        ("modPow 2048, 512-bit exponent", ("modexp", 1, 512, 2048, 0)),
        ("ecdh (nistp384)", ("point mul", 1, 384, 384, 0)),
        ("ECDHE [SECP256R1] 256 agree", ("point mul", 1, 256, 256, 0)),
        ("ECDHE-secp256r1 handshake", ("point mul", 0.5, 256, 256, 0)),
        ("pairing BLS12-377", ("pairing", 1, 0, 377, 12)),
        ("uECC_shared_secret secp256r1", ("point mul", 1, 256, 256, 0)),
        ("253 bits EdDSA (Ed25519) sign", ("point mul", 1, 253, 255, 0)),
        ("Ed25519 sign", ("point mul", 1, 253, 255, 0)),
        ("RSA/ECB/PKCS1Padding 2048 decrypt", ("modexp", 0.5, 1024, 1024, 0)),
        ("CURVE 25519 agree", ("point mul", 1, 253, 255, 0)),
        ("ED 25519 verify", ("point mul", 0.8, 253, 255, 0)),
        ("256 bits ecdh (nistp256) op", ("point mul", 1, 256, 256, 0)),
        ("mbedtls_ecp_mul secp256k1", ("point mul", 1, 256, 256, 0)),
        ("p256 0d587d97f39c ECDH", ("point mul", 1, 256, 256, 0)),
        ("p256, source=a@1d224ab:b384.md, cpu=Cortex-M7, ECDH", ("point mul", 1, 256, 256, 0)),
        (f"TYPE_RSA_CRT_PRIVATE {CARD_RSA} Cipher_doFinal()", ("modexp", 0.5, 1024, 1024, 0)),
        (f"TYPE_RSA_PRIVATE {CARD_RSA} Cipher_doFinal()", ("modexp", 1, 2048, 2048, 0)),
        ("ALG_RSA LENGTH_RSA_736 ALG_RSA_SHA_PKCS1 Signature_sign()", ("modexp", 1, 736, 736, 0)),
        ("RSA 2048 private (no CRT)", ("modexp", 1, 2048, 2048, 0)),
        (
            "ALG_EC_FP LENGTH_EC_FP_192 ALG_EC_SVDP_DH KeyAgreement_generateSecret()",
            ("point mul", 1, 192, 192, 0),
        ),
        ("ALG_EC_FP LENGTH_EC_FP_256 KeyPair_genKeyPair()", ("point mul", 1, 256, 256, 0)),
        ("ECDSA SHA-256 secp384r1 verify", ("point mul", 0.8, 384, 384, 0)),
        ("ECC 0x0010 TPM2_Sign", ("point mul", 1, 256, 256, 12)),
        ("X25519", ("point mul", 1, 253, 255, 0)),
        ("bls12_381 mul_G2", ("G2 mul", 1, 255, 381, 12)),
        ("bls12_381 mul_Gt", ("GT exp", 1, 255, 381, 12)),
        ("bn254 Pairing", ("pairing", 1, 0, 254, 12)),
        ("pairing bls12-381", ("pairing", 1, 0, 381, 12)),
        ("pairing on bn254", ("pairing", 1, 0, 254, 12)),
        ("pbc-a pairing", ("pairing", 1, 0, 512, 2)),
    ],
)
def test_labels_that_are_understood(label, expected):
    (device,) = devices(timed({label: 1.0}))
    (primitive,) = device.primitives
    assert primitive[:5] == pytest.approx(expected)


@pytest.mark.parametrize(
    "label",
    [
        "RSA 2048 key gen",
        "RSA sign",
        "TYPE_RSA_PRIVATE LENGTH_RSA_2048 getModulus()",
        "TYPE_RSA_CRT_PRIVATE LENGTH_RSA_2048 clearKey()",
        "TYPE_RSA_PUBLIC LENGTH_RSA_2048 setExponent()",
        f"TYPE_RSA_PRIVATE {CARD_RSA} Cipher_setKeyInitDoFinal()",
        "ALG_RSA LENGTH_RSA_2048 KeyPair_genKeyPair()",
        "TYPE_EC_FP_PRIVATE LENGTH_EC_FP_256 getS()",
        "ALG_EC_FP LENGTH_EC_FP_256 ALG_EC_SVDP_DH KeyAgreement_init()",
        "ALG_EC_F2M LENGTH_EC_F2M_163 ALG_EC_SVDP_DH KeyAgreement_generateSecret()",
        "RSA 2048 private key import",
        "ECDSA 256 verify x100",
        "ECDH 256 or 384",
        "ECDH 1d224ab",
        "bn254 G1 cofactor mul",
        "bn254 Miller loop",
        "rsa-daa 2048 sign",
        "ecc-daa 256 sign",
        "pairing",
        "pairing 256",
        "pbc-a pairing (preprocessed)",
        "pbc-a pairing set-up",
        "bn254 pairing check",
        "bls12-381 GT mul",
        "bls12-381 G1 add",
        "ecdsa (nistk283) verify",
        "SHA-256 1024 bytes",
    ],
)
def test_labels_that_are_no_usable_primitive(label):
    with pytest.raises(TimingFileError, match=r"no usable primitive.*needs the time of"):
        devices(timed({label: 1.0}))


def test_a_time_of_zero_is_no_price():
    with pytest.raises(TimingFileError, match="no usable primitive"):
        devices(timed({"modexp 2048": 0.0}))


def test_aliases_reach_the_model():
    (device,) = devices(timed({"Paarung bls12-381": 1.0}), {"Paarung": "pairing"})
    assert device.primitives[0].kind == "pairing"


def test_an_alias_is_the_remedy_for_an_unknown_word():
    rows = timed({"acme_ecdh_v2 p256": 1.0})
    with pytest.raises(TimingFileError, match="“acme v 2” is not understood"):
        devices(rows)
    (device,) = devices(rows, {"acme_ecdh_v2": "G1 mul"})
    assert device.primitives[0][:4] == ("point mul", 1, 256, 256)


def test_time_is_linear_in_the_exponent_and_quadratic_in_the_modulus():
    device = Device("", None, (Primitive("modexp", 1.0, 1024, 1024),))
    assert device.price(Work("modexp", 512, 1024))[::2] == (0.5, "same modulus")
    assert device.price(Work("modexp", 512, 2048))[::2] == (2.0, "scaled")
    assert device.price(Work("EC mul", 256, 256)) is None


def test_the_most_direct_timing_of_the_nearest_size_is_used():
    labels = ["RSA 2048 verify", "RSA 2048 sign", "ECDSA 256 sign", "ECDSA 256 verify", "ECDH 384"]
    (device,) = devices(timed(dict.fromkeys(labels, 1.0)))
    assert device.price(Work("modexp", 9, 2048)).primitive.label == "RSA 2048 sign"
    assert device.price(Work("G1 mul", 9, 254)).primitive.label == "ECDSA 256 verify"
    assert device.price(Work("G1 mul", 9, 381)).primitive.label == "ECDH 384"


def test_a_pairing_never_stands_for_one_of_another_degree():
    (device,) = devices(timed({"bn254 pairing": 1.0}))
    assert device.price(Work("pairing", 0, 381), 12).seconds == pytest.approx(2.25)
    assert device.price(Work("pairing", 0, 512), 2) is None


def test_parties_add_up_and_a_missing_pairing_leaves_a_bound():
    prediction = cost.predict(timed({"ECDH 256": 1.0}), "ecc-daa")
    whole, host, tpm = (one(prediction, "sign", party)["ms"] for party in (None, "Host", "TPM"))
    assert tpm == pytest.approx(3000, rel=0.03)
    assert whole == pytest.approx(host + tpm)
    verify = one(prediction, "verify")
    assert verify["missing"] == "4 pairing"
    assert verify["at_least_ms"] > 0
    assert prediction.table("operation", "verify")["ms"].isna().all()
    steps = prediction.table("step", "sign").dropna(subset="step")
    assert steps["ms"].sum() == pytest.approx(whole)
    assert prediction.table("primitive", "sign")["ms"].sum() == pytest.approx(whole)


def test_small_operations_alone_give_no_estimate():
    prediction = cost.predict(timed({"ECDH 256": 1.0, "SHA-256 64 bytes": 1.0}), "ecc-daa")
    online = one(prediction, "sign (full precomputation)")
    assert "small operations" in online["missing"]
    assert online["at_least_ms"] > 0


def test_every_scheme_is_priced_in_full_from_five_primitives():
    primitives = [Primitive(k, 1.0, 44, 44, 12) for k in ("point mul", "G2 mul", "GT exp")]
    primitives += [Primitive("modexp", 1.0, 44, 44), Primitive("pairing", 1.0, 0, 44, 12)]
    device = Device("", None, tuple(primitives))
    for name in schemes.names():
        found = traces.traced(traces.load(name, "toy"))
        unpriced = {op.name for work in found.values() for op in work if not device.price(op, 12)}
        assert unpriced <= {"hash", "challenge mul", "prime search"}, name


def test_an_agreement_on_a_tpm_includes_a_new_key():
    (chip,) = devices(timed({"ECDHE 256 agree": 1.0, "RSA 2048 Priv OAEP": 1.0}))
    assert chip.primitives[0].seconds == 0.5


def test_what_is_passed_over_is_named():
    rows = timed({"ECDH 256": 1.0, "RSA 2048 private key import": 1e-3})
    assert "since “import” is not understood" in cost.predict(rows, "bls:toy").notes[0]


@pytest.mark.parametrize("absent", ["", "pairing", "Miller loop", "final exponentiation"])
def test_a_product_of_pairings_has_one_final_exponentiation(absent):
    times = {"pairing": 5.0, "Miller loop": 2.0, "final exponentiation": 3.0, "G1 mul": 1e-9}
    rows = timed({f"bls12-381 {name}": s for name, s in times.items() if name != absent})
    assert one(cost.predict(rows, "bls"), "verify")["ms"] == pytest.approx(2 * 2000 + 3000)


@pytest.mark.parametrize(
    ("label", "work"),
    [
        ("point add", "G1 add"),
        ("G2JacAdd", "G2 add"),
        ("hash to G1", "hash to G1"),
        ("hashAndMapToG2", "hash to G2"),
        ("GT mul", "GT mul"),
        ("add_Gt", "GT mul"),
        ("mul_Gt", "GT mul"),
    ],
)
def test_a_small_operation_that_was_timed_is_not_assumed(label, work):
    large = {f"bn254 {name}": 1000.0 for name in ("G1 mul", "G2 mul", "GT exp")}
    (device,) = devices(timed(large | {f"bn254 {label}": 7.0}))
    assert device.price(Work(work, 0, 254), 12)[::2] == (7, "same modulus")


def test_the_range_widens_where_a_price_is_carried_over():
    def factors(label):
        row = one(cost.predict(timed({label: 1.0}), "ecc-daa:bn-p256"), "sign")
        return pytest.approx([row["ms"] / row["low_ms"], row["high_ms"] / row["ms"]], rel=0.05)

    assert factors("bn-p256 G1 mul") == [1.5, 1.5]
    assert factors("p256 point mul") == [3, 3]
    assert factors("bls12-381 G1 mul") == [3, 3]


def test_firmwares_and_clock_rates_are_never_mixed():
    made = [("1.0", 48e6, "G1 mul"), ("1.0", 96e6, "pairing"), ("2.0", 48e6, "pairing")]
    rows = timings.frame(
        Row("board", firmware, None, "bn254", name, value=1.0, clock_hz=hz, origin="imported")
        for firmware, hz, name in made
    )
    found = {str(device): len(device.primitives) for device in devices(rows)}
    assert found == {"board at 48 MHz, 1.0": 1, "board at 96 MHz, 1.0": 1, "board, 2.0": 1}


def test_a_commit_in_the_implementation_is_no_curve():
    row = Row("board", "5.6, d224", None, "p256", "ECDH", value=1.0, origin="imported")
    assert devices(timings.frame([row]))[0].primitives[0][2:5] == (256, 256, 0)


def test_the_jpbc_phone():
    path = data_folder() / "published" / "jpbc" / "timings.csv"
    table = cost.predict(path, ["bls", "ecc-daa"]).table("operation", "verify")
    phone = table[table["device"] == "HTC Desire HD"].set_index(["scheme", "params"])["ms"]
    # ECC-DAA is not anonymous on a symmetric pairing, so that curve is not offered for it.
    assert list(phone.index) == [("bls", "pbc-a"), ("bls", "pbc-d159"), ("ecc-daa", "pbc-d159")]
    assert phone["bls", "pbc-d159"] == pytest.approx(2 * 3593.3, rel=0.01)


def test_disagreeing_timings_are_pointed_out():
    rows = timed({"ECDH 256": 1.0, "ECDH 512": 80.0})
    assert "10.0 times as long" in cost.predict(rows, "bls:toy").notes[0]
    assert not cost.predict(timed({"ECDH 256": 1.0, "ECDH 512": 8.0}), "bls:toy").notes


def test_saved_rows_stay_modelled_and_cannot_be_built_on(tmp_path):
    prediction = cost.predict(timed({"ECDH 256": 1.0}), "ecc-daa")
    timings.write(prediction.rows, tmp_path / "out.csv")
    summary = timings.summary(timings.read(tmp_path / "out.csv"))
    assert set(summary["origin"]) == {"modelled"}
    whole = summary[summary["party"].isna()].set_index("operation")
    assert whole["mean_s"]["sign"] == pytest.approx(one(prediction, "sign")["ms"] / 1000)
    assert whole["relation"]["verify"] == "gt"
    with pytest.raises(TimingFileError, match="only modelled"):
        cost.predict(tmp_path / "out.csv")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"targets": "canrad"}, "Did you mean 'canard'"),
        ({"targets": "bls:toy:a:b"}, "NAME:PARAMS"),
        ({"targets": "idemix:toy", "attributes": 0}, "at least 1 attribute"),
    ],
)
def test_bad_targets(options, message):
    with pytest.raises(ParameterError, match=message):
        cost.predict(timed({"ECDH 256": 1.0}), **options)


def test_error_on_the_published_steps():
    errors = cost.error_on_published().set_index("step")["error"]
    assert len(errors) == 24
    assert "TPM Open" not in errors  # a step that calibrates is no test
    assert errors["TPM Response"] == pytest.approx(3 * 1.12 / 2.77 - 1, abs=0.02)
    assert errors["Verify 3"] == pytest.approx(1424 / 208 * 1.61 / 13.31 - 1, abs=0.01)
    assert errors.abs().median() == pytest.approx(0.17, abs=0.02)


def test_error_here_times_and_predicts_each_operation():
    found = cost.error_here(["bls", "uprove"], runs=1)
    assert list(found["operation"]) == ["sign", "verify", "show", "verify"]
    assert found[["measured_ms", "modelled_ms", "error"]].notna().all(axis=None)


def test_estimates_of_i2pa_say_that_it_is_a_reconstruction():
    prediction = cost.predict(timed({"ECDH 256": 1e-3}), ["i2pa:toy", "uprove:toy"])
    variants = prediction.table().fillna({"variant": ""}).groupby("scheme")["variant"].agg(set)
    assert variants.to_dict() == {"i2pa": {"I2PA (reconstruction)"}, "uprove": {""}}
    assert "cost model, I2PA (reconstruction)" in set(prediction.rows["implementation"])


def test_a_curve_of_degree_two_need_not_be_symmetric():
    curve = TateCurve("b is not 0", p=1019, a=0, b=1, q=17, cofactor=60)
    assert (curve.symmetric, embedding_degree(curve)) == (False, 2)


def test_only_a_scheme_with_basenames_is_noted_as_using_one():
    device = timed({"modexp 2048": 1, "ECDH 256": 1})
    rows = cost.predict(device, ["canard:toy", "isshiki:toy"], basename=True).rows
    noted = rows["note"].fillna("").str.contains("with a basename")
    assert set(rows.loc[noted, "scheme"]) == {"canard"}
