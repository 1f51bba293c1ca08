import numpy as np
import pytest

torch = pytest.importorskip("torch")
pytest.importorskip("onnx")

from detofu._classify import runtime  # noqa: E402
from detofu._render.framing import SIDE, frame  # noqa: E402
from training import eight_bit, search  # noqa: E402
from training.network import EMBEDDING, quick_encoder  # noqa: E402
from training.stretching import stretch  # noqa: E402


def test_the_exported_network_gives_what_the_trained_one_does():
    torch.manual_seed(0)
    levels = (torch.rand(64, SIDE, SIDE) * 255).byte()
    pictures, geometry = levels[:, None] / 255, torch.rand(64, 5).sort().values
    geometry[:8] = 0  # the em is not known
    encoder = quick_encoder()
    with torch.no_grad():
        for _ in range(20):  # so that its normalisations have statistics
            encoder(pictures, geometry)
        expected = encoder.eval()(pictures, geometry).numpy()
    exported = runtime.session(eight_bit.as_onnx(encoder, pictures).SerializeToString())
    [found] = exported.run(None, {"pictures": levels.numpy(), "geometry": geometry.numpy()})
    assert (found * expected).sum(axis=1).min() > 0.99


@pytest.mark.parametrize("count", [640, 101], ids=["in groups", "a prime number of shapes"])
def test_the_search_ranks_by_fit_and_prior(count):
    chance = np.random.default_rng(0)
    prototypes = chance.integers(-127, 128, (EMBEDDING, count), np.int8)
    scales, priors = chance.uniform(0.05, 0.1, (2, count)).astype(np.float32) * [[1], [-100]]
    embeddings = chance.integers(-60, 60, (5, EMBEDDING)).astype(np.float32) * np.float32(0.005)
    graph = search.as_onnx(np.float32(scales), np.float32(priors)).SerializeToString()
    shapes, _ = runtime.session(graph, prototypes=prototypes).run(None, {"embeddings": embeddings})
    assert (shapes == np.argsort(-(embeddings @ prototypes * scales + priors))[:, :12]).all()


def test_a_stretched_picture_grows_as_a_drawing_of_that_size_would():
    def framed_size(box):
        width, height = (round(200 * float(side)) for side in box[2:4] - box[:2])
        inked = frame([np.full((height, width), 255, np.uint8)])[0] > 127
        return np.array([inked.any(axis=0).sum(), inked.any(axis=1).sum()])

    torch.manual_seed(0)
    digit = torch.tensor([[0.05, 0, 0.45, 0.7, 0.5]])
    [wide], [growth] = stretch(digit, filling_chances=torch.ones(1))
    assert wide[4] == 1
    assert framed_size(digit[0]) * growth.numpy() == pytest.approx(framed_size(wide), abs=2)
