//! The part of ONNX's protobuf schema that is written, by its field numbers.

use prost::Message;

#[derive(Message)]
pub(super) struct Model {
    #[prost(int64, tag = "1")]
    pub(super) ir_version: i64,
    #[prost(string, tag = "2")]
    pub(super) producer_name: String,
    #[prost(string, tag = "3")]
    pub(super) producer_version: String,
    #[prost(message, optional, tag = "7")]
    pub(super) graph: Option<Graph>,
    #[prost(message, repeated, tag = "8")]
    pub(super) opset_import: Vec<OperatorSet>,
    #[prost(message, repeated, tag = "14")]
    pub(super) metadata_props: Vec<Entry>,
}

#[derive(Message)]
pub(super) struct OperatorSet {
    #[prost(string, required, tag = "1")]
    pub(super) domain: String,
    #[prost(int64, tag = "2")]
    pub(super) version: i64,
}

#[derive(Message)]
pub(super) struct Entry {
    #[prost(string, tag = "1")]
    pub(super) key: String,
    #[prost(string, tag = "2")]
    pub(super) value: String,
}

#[derive(Message)]
pub(super) struct Graph {
    #[prost(message, repeated, tag = "1")]
    pub(super) node: Vec<Node>,
    #[prost(string, tag = "2")]
    pub(super) name: String,
    #[prost(message, repeated, tag = "5")]
    pub(super) initializer: Vec<Tensor>,
    #[prost(message, repeated, tag = "11")]
    pub(super) input: Vec<ValueInfo>,
    #[prost(message, repeated, tag = "12")]
    pub(super) output: Vec<ValueInfo>,
}

#[derive(Message)]
pub(super) struct Node {
    #[prost(string, repeated, tag = "1")]
    pub(super) input: Vec<String>,
    #[prost(string, repeated, tag = "2")]
    pub(super) output: Vec<String>,
    #[prost(string, tag = "4")]
    pub(super) op_type: String,
    #[prost(message, repeated, tag = "5")]
    pub(super) attribute: Vec<Attribute>,
    #[prost(string, tag = "7")]
    pub(super) domain: String,
}

#[derive(Message)]
pub(super) struct Attribute {
    #[prost(string, tag = "1")]
    name: String,
    #[prost(int64, optional, tag = "3")]
    i: Option<i64>,
    #[prost(string, optional, tag = "4")]
    s: Option<String>,
    #[prost(message, optional, tag = "5")]
    t: Option<Tensor>,
    #[prost(message, optional, tag = "6")]
    g: Option<Graph>,
    #[prost(int64, repeated, tag = "8")]
    ints: Vec<i64>,
    #[prost(string, repeated, tag = "9")]
    strings: Vec<String>,
    /// Which of the fields holds the value.
    #[prost(int32, tag = "20")]
    kind: i32,
}

impl Attribute {
    fn empty(name: &str, kind: i32) -> Self {
        Self { name: name.into(), kind, ..Self::default() }
    }

    pub(super) fn int(name: &str, value: i64) -> Self {
        Self { i: Some(value), ..Self::empty(name, 2) }
    }

    pub(super) fn string(name: &str, value: &str) -> Self {
        Self { s: Some(value.into()), ..Self::empty(name, 3) }
    }

    pub(super) fn tensor(name: &str, value: Tensor) -> Self {
        Self { t: Some(value), ..Self::empty(name, 4) }
    }

    pub(super) fn graph(name: &str, value: Graph) -> Self {
        Self { g: Some(value), ..Self::empty(name, 5) }
    }

    pub(super) fn ints(name: &str, values: impl IntoIterator<Item = usize>) -> Self {
        Self {
            ints: values.into_iter().map(|value| value as i64).collect(),
            ..Self::empty(name, 7)
        }
    }

    pub(super) fn strings(name: &str, values: &[String]) -> Self {
        Self { strings: values.to_vec(), ..Self::empty(name, 8) }
    }
}

/// The type of a tensor's elements.
#[derive(Clone, Copy)]
pub(super) enum Element {
    Float = 1,
    Byte = 2,
    Integer = 7,
    Text = 8,
    Boolean = 9,
    Double = 11,
}

#[derive(Message)]
pub(super) struct Tensor {
    #[prost(int64, repeated, tag = "1")]
    dims: Vec<i64>,
    #[prost(int32, tag = "2")]
    data_type: i32,
    #[prost(int32, repeated, tag = "5")]
    int32_data: Vec<i32>,
    #[prost(string, repeated, tag = "6")]
    string_data: Vec<String>,
    #[prost(int64, repeated, tag = "7")]
    int64_data: Vec<i64>,
    #[prost(string, tag = "8")]
    pub(super) name: String,
    #[prost(double, repeated, tag = "10")]
    double_data: Vec<f64>,
}

impl Tensor {
    fn vector(element: Element, length: usize) -> Self {
        Self { dims: vec![length as i64], data_type: element as i32, ..Self::default() }
    }

    pub(super) fn bytes(values: impl IntoIterator<Item = u8>) -> Self {
        let int32_data: Vec<i32> = values.into_iter().map(i32::from).collect();
        let length = int32_data.len();
        Self { int32_data, ..Self::vector(Element::Byte, length) }
    }

    pub(super) fn integers(values: impl IntoIterator<Item = i64>) -> Self {
        let int64_data = Vec::from_iter(values);
        let length = int64_data.len();
        Self { int64_data, ..Self::vector(Element::Integer, length) }
    }

    pub(super) fn indices(values: impl IntoIterator<Item = usize>) -> Self {
        Self::integers(values.into_iter().map(|value| value as i64))
    }

    pub(super) fn doubles(values: impl IntoIterator<Item = f64>) -> Self {
        let double_data = Vec::from_iter(values);
        let length = double_data.len();
        Self { double_data, ..Self::vector(Element::Double, length) }
    }

    pub(super) fn texts(values: impl IntoIterator<Item = String>) -> Self {
        let string_data = Vec::from_iter(values);
        let length = string_data.len();
        Self { string_data, ..Self::vector(Element::Text, length) }
    }

    /// A vector of one element as a scalar.
    pub(super) fn scalar(self) -> Self {
        Self { dims: Vec::new(), ..self }
    }

    /// A vector as a matrix with rows of this `width`.
    pub(super) fn in_rows(self, width: usize) -> Self {
        Self { dims: vec![self.dims[0] / width as i64, width as i64], ..self }
    }
}

#[derive(Message)]
pub(super) struct ValueInfo {
    #[prost(string, tag = "1")]
    name: String,
    #[prost(message, optional, tag = "2")]
    value_type: Option<Type>,
}

impl ValueInfo {
    pub(super) fn new(name: &str, element: Element, dim: Vec<Dimension>) -> Self {
        let tensor = TensorType { element: element as i32, shape: Some(Shape { dim }) };
        Self { name: name.into(), value_type: Some(Type { tensor: Some(tensor) }) }
    }
}

#[derive(Message)]
struct Type {
    #[prost(message, optional, tag = "1")]
    tensor: Option<TensorType>,
}

#[derive(Message)]
struct TensorType {
    #[prost(int32, tag = "1")]
    element: i32,
    #[prost(message, optional, tag = "2")]
    shape: Option<Shape>,
}

#[derive(Message)]
struct Shape {
    #[prost(message, repeated, tag = "1")]
    dim: Vec<Dimension>,
}

/// The length of an axis; by default, any.
#[derive(Message)]
pub(super) struct Dimension {
    #[prost(int64, optional, tag = "1")]
    length: Option<i64>,
    #[prost(string, optional, tag = "2")]
    symbol: Option<String>,
}

impl Dimension {
    pub(super) fn rows() -> Self {
        Self { length: None, symbol: Some("rows".into()) }
    }

    pub(super) fn fixed(length: usize) -> Self {
        Self { length: Some(length as i64), symbol: None }
    }
}
