//! The table of profiles. The first that fits a file reads it.

use super::non_detect::{CYCLES, Floor, Rule};
use super::profile::Test::{Exceeds, Is, IsNot, StartsWith};
use super::profile::{Long, Mark, Profile, Shape, Test};

pub(super) const ALL: &[Profile] = &[
    MAXQUANT,
    Profile { signature: &[], shape: Shape::Wide("lfqintensity"), ..MAXQUANT },
    // DIA-NN's README, under "Output": its protein matrices are filtered at these q-values.
    Profile {
        name: "DIA-NN's report",
        ids: "proteingroup genes",
        signature: &["proteingroup"],
        technical: "filename runindex channel",
        shape: Shape::Long(Long {
            samples: "run filename",
            values: "pgmaxlfq pgnormalised pgquantity",
            failures: &[
                Mark("pgqvalue", Exceeds(0.05), "not identified"),
                Mark("globalpgqvalue", Exceeds(0.01), "not identified"),
            ],
            ..LONG
        }),
        ..DIA_NN
    },
    DIA_NN,
    Profile { ids: "proteingroup genes", signature: &[".raw .d .wiff .mzml .dia"], ..DIA_NN },
    Profile {
        name: "Olink's long form",
        ids: "assay olinkid uniprot",
        technical: "index wellid missingfreq panel panelversion panellotnr block lod maxlod platelod lloq uloq count \
                    extnpx pcnormalizednpx normalization qcwarning sampleqc assayqc assaywarning sampletype \
                    qcdeviationincctrl qcdeviationdetctrl exploreversion softwareversion softwarename",
        shape: Shape::Long(Long {
            samples: "sampleid samplename sample",
            values: "npx quantifiedvalue pcnormalizednpx",
            keys: "olinkid",
            batches: "plateid",
            control_samples: &[
                Mark("sampletype", IsNot("sample"), "control"),
                Mark("sampleid", StartsWith("CONTROL_SAMPLE NEG_CTRL PLATE_CTRL"), "control"),
            ],
            failures: &[Mark(
                "sampleqc qcwarning assayqc assaywarning",
                Is("fail failed excluded"),
                "failed",
            )],
            ..LONG
        }),
        controls: &[
            Mark("assaytype", IsNot("assay"), "a control assay"),
            Mark("assay", StartsWith("Incubation Amplification Extension Detection"), "a control assay"),
        ],
        // A value below the limit of detection that is given as a number is the best estimate, and stays.
        non_detects: Some(Rule { words: "<lod belowlod", includes_gaps: false, floor: Floor::Lowest }),
        ..PLAIN
    },
    Profile {
        name: "NanoString's counts",
        ids: "name probename genename gene accession",
        signature: &["codeclass classname probeclass"],
        technical: "nsprobeid avgcount mincount maxcount cv stddev samplesabovethreshold positiveflag",
        // Housekeeping genes are the sample's own, and stay.
        controls: &[Mark(
            "codeclass classname probeclass",
            StartsWith("Positive Negative SpikeIn Ligation Binding Purification"),
            "a control probe",
        )],
        ..PLAIN
    },
    // Bio-Rad's CFX writes that nothing was amplified as others write a gap.
    Profile {
        signature: &["content fluor"],
        non_detects: Some(Rule { words: "nan n/a undetermined", ..CYCLES }),
        ..QPCR
    },
    QPCR,
    Profile {
        name: "cBioPortal's matrix",
        ids: "hugosymbol compositeelementref entitystableid entrezgeneid",
        signature: &["hugosymbol compositeelementref entitystableid"],
        technical: "locusid geneid",
        ..PLAIN
    },
    Profile {
        name: "a long table",
        ids: FEATURES,
        shape: Shape::Long(Long {
            values: "value expression expr abundance intensity count counts concentration tpm",
            has_replicates: false,
            ..LONG
        }),
        ..PLAIN
    },
];

/// What the columns of a long table that name its samples and its features are called, whoever made it.
pub(super) const SAMPLES: &str = "samplename sampleid sample id patientid patient subjectid subject";
pub(super) const FEATURES: &str = "gene genes geneid genename genesymbol hugosymbol symbol probe probeid protein proteinname \
                                   analyte metabolite compound marker biomarker assay targetname feature variable";

const FLAGGED: Test = Is("+ true");
const INTENSITIES: Option<Rule> = Some(Rule { words: "", includes_gaps: true, floor: Floor::Zero });

const PLAIN: Profile = Profile {
    name: "",
    ids: "",
    signature: &[],
    technical: "",
    shape: Shape::Wide(""),
    controls: &[],
    non_detects: None,
};

const LONG: Long = Long {
    samples: SAMPLES,
    values: "",
    keys: "",
    batches: "",
    control_samples: &[],
    failures: &[],
    has_replicates: true,
};

const MAXQUANT: Profile = Profile {
    name: "MaxQuant's table",
    ids: "sequence majorityproteinids proteinids genenames",
    signature: &["majorityproteinids proteinids leadingrazorprotein"],
    technical: "ibaqpeptides",
    shape: Shape::Wide("lfqintensity reporterintensitycorrected reporterintensity intensity ibaq"),
    controls: &[
        Mark("reverse decoy", FLAGGED, "a decoy"),
        Mark("majorityproteinids proteinids", StartsWith("REV__"), "a decoy"),
        Mark("potentialcontaminant contaminant", FLAGGED, "a contaminant"),
        Mark("majorityproteinids proteinids", StartsWith("CON__"), "a contaminant"),
        Mark("onlyidentifiedbysite", FLAGGED, "identified only by a modified site"),
    ],
    non_detects: INTENSITIES,
};

const DIA_NN: Profile = Profile {
    name: "DIA-NN's matrix",
    ids: "precursorid proteingroup genes",
    signature: &["proteingroup", "proteinids proteinnames genes firstproteindescription"],
    technical: "proteinids proteinnames firstproteindescription nsequences nproteotypicsequences proteotypic precursorcharge",
    controls: &[Mark("proteingroup", StartsWith("cRAP- Cont_ contam_ CON__"), "a contaminant")],
    non_detects: INTENSITIES,
    ..PLAIN
};

const QPCR: Profile = Profile {
    name: "qPCR results",
    ids: "targetname target detectorname detector assayname assay genename gene",
    technical: "well wellposition omit task content welltype reporter quencher fluor ampstatus",
    shape: Shape::Long(Long {
        values: "ct cq crt cp ctvalue cqvalue cqrn ctmean cqmean meanct meancq",
        control_samples: &[
            Mark("task content welltype", StartsWith("NTC NRT NAC Std Standard Neg Pos"), "control"),
            Mark("samplename sample", Is("ntc nrt water h2o"), "control"),
        ],
        failures: &[Mark("omit", FLAGGED, "omitted")],
        ..LONG
    }),
    non_detects: Some(CYCLES),
    ..PLAIN
};
