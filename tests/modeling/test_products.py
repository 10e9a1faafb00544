import pytest
import torch

from kp_transformers.modeling.self_attn import products

pytestmark = pytest.mark.skipif(not torch.backends.mkldnn.is_available(), reason="needs oneDNN")


@pytest.fixture(autouse=True)
def on_any_processor(monkeypatch):
    monkeypatch.setattr(products, "prefers_onednn", lambda: True)
    torch.manual_seed(0)


@pytest.mark.parametrize("rows", [(0,), (5,), (1024,), (2049,), (3, 700)])
@pytest.mark.parametrize("outputs", [1, 9])
@pytest.mark.parametrize("bias", [True, False])
@torch.no_grad()
def test_a_product_in_blocks_equals_torchs(rows, outputs, bias):
    layer, every_other_column = products.Linear(8, outputs, bias=bias), torch.randn(*rows, 16)[..., ::2]
    expected = torch.nn.functional.linear(every_other_column, layer.weight, layer.bias)
    torch.testing.assert_close(layer(every_other_column), expected)


@pytest.mark.parametrize("rows", [0, 1, 30])
@torch.no_grad()
def test_a_table_as_one_block(rows):
    table, vectors = torch.randn(rows, 8), torch.randn(3, 8)
    torch.testing.assert_close(products.linear(table, vectors, block=rows), table @ vectors.T)


@torch.no_grad()
def test_onednn_meets_one_shape_whatever_the_batch():
    layer = products.Linear(8, 4)
    with torch.profiler.profile(record_shapes=True) as profile:
        for rows in (100, 1100, 2500):
            layer(torch.randn(rows, 8))
    shapes = [event.input_shapes[0] for event in profile.events() if event.name == "mkldnn::_linear_pointwise"]
    assert shapes == [[1024, 8]] * 3


def test_gradients_count_every_row():
    layer = products.Linear(8, 4)
    layer(torch.randn(2500, 8)).sum().backward()
    assert layer.bias.grad.tolist() == [2500] * 4


@torch.no_grad()
def test_other_precisions_are_kept():
    layer, inputs = products.Linear(8, 4), torch.randn(2500, 8)
    with torch.autocast("cpu", torch.bfloat16):
        assert layer(inputs).dtype == torch.bfloat16
    assert layer.double()(inputs.double()).dtype == torch.float64
