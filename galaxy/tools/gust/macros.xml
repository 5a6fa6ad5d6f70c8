<macros>
    <import>columns.xml</import>
    <token name="@TOOL_VERSION@">0.1.0</token>
    <token name="@VERSION_SUFFIX@">0</token>
    <token name="@PROFILE@">26.0</token>
    <token name="@REFERENCE_FORMAT@">1</token>
    <!-- GUST reads by content. Galaxy takes a table with a preamble, such as a GDC MAF, for txt or gz. -->
    <token name="@USER_TABLE@">tabular,tabular.gz,csv,tsv,xlsx,txt,gz</token>

    <xml name="requirements" token_image="gust">
        <edam_topics>
            <edam_topic>topic_2640</edam_topic>
            <edam_topic>topic_0199</edam_topic>
        </edam_topics>
        <requirements>
            <requirement type="package" version="@TOOL_VERSION@">gust-suite</requirement>
            <yield/>
            <container type="docker">@IMAGE@:@TOOL_VERSION@</container>
        </requirements>
    </xml>
    <xml name="citations">
        <citations>
            <citation type="doi">10.1093/bioinformatics/btz851</citation>
            <citation type="doi">10.3390/cancers15215156</citation>
        </citations>
    </xml>
    <xml name="ranking_citations">
        <citations>
            <citation type="doi">10.1186/1471-2164-7-3</citation>
            <citation type="doi">10.1371/journal.pone.0049175</citation>
        </citations>
    </xml>

    <!-- Parts of commands -->

    <token name="@THREADS@">--threads "\${GALAXY_SLOTS:-1}"</token>
    <token name="@STAGE_CALLS@"><![CDATA[
        #if $samples
            ln -s '$samples' sample_sheet &&
        #end if
        python '$__tool_directory__/stage_calls.py' '$call_files' #if $samples then 'sample_sheet' else ''# &&
    ]]></token>
    <token name="@CHECK_REFERENCE@"><![CDATA[
        #if $reference.installed and $reference.history
            echo 'Choose an installed reference or one from the history, not both.' >&2 && exit 2 &&
        #end if
    ]]></token>
    <token name="@REFERENCE@"><![CDATA[
        #if $reference.history
            --reference '$reference.history'
        #elif $reference.installed
            --reference '$reference.installed.fields.path'
        #end if
    ]]></token>
    <token name="@ATLAS@"><![CDATA[
        #if $atlas.source == 'bundled'
            --atlas bundled:gust-atlas
        #elif $atlas.source == 'history'
            --atlas '$atlas.file'
        #elif $atlas.source == 'mlflow'
            --atlas '$atlas.address'
        #elif $atlas.source == 'none'
            --no-atlas
        #end if
    ]]></token>
    <token name="@CALLS@"><![CDATA[
        calls/*
        --samples samples.csv
        --method '$method'
        @ATLAS@
        @REFERENCE@
        #if $species
            --species '$species'
        #end if
        #if $cohort.engineered
            --engineered '$cohort.engineered'
        #end if
        #if $cohort.genes
            --genes '$cohort.genes'
        #end if
        #for $file in $cohort.exclude or []
            --exclude '$file'
        #end for
        #for $file in $screen.keep or []
            --keep '$file'
        #end for
        $screen.keep_hypermutators
        $screen.no_screen
        #for $name in filter(None, map(str.strip, str($vcf.tumour or '').split(',')))
            --tumour='$name'
        #end for
        #for $name in filter(None, map(str.strip, str($vcf.normal or '').split(',')))
            --normal='$name'
        #end for
        $vcf.allow_unfiltered
    ]]></token>
    <token name="@MODEL@"><![CDATA[
        #if $model.source == 'history'
            --model '$model.file'
        #elif $model.source == 'mlflow'
            --model '$model.address'
        #end if
    ]]></token>
    <!-- Without a server of the administrator's, MLflow would write into the job's own folder. -->
    <token name="@TRACKING@"><![CDATA[
        #if $no_tracking
            $no_tracking
        #else
            \$(test -n "\${MLFLOW_TRACKING_URI:-}" || echo --no-tracking)
        #end if
    ]]></token>
    <token name="@CONSERVATION@"><![CDATA[
        #if $conservation
            --conservation '$conservation'
        #end if
    ]]></token>
    <token name="@CALL_OPTIONS@"><![CDATA[
        --fdr $thresholds.fdr
        --min-altering $thresholds.min_altering
        --min-tumour-share $thresholds.min_tumour_share
        #if $extras.orthologues
            --orthologues '$extras.orthologues'
        #end if
        #if $extras.cancer_genes
            --cancer-genes '$extras.cancer_genes'
        #end if
        #if $extras.ranking
            --ranking '$extras.ranking'
        #end if
    ]]></token>
    <!-- Element names are read as data, and reach the command as "$@". -->
    <token name="@READ_COHORTS@"><![CDATA[
        set -- && while IFS= read -r name; do set -- "\$@" --cohort="\$name"; done < '$cohort_names' &&
    ]]></token>
    <token name="@LABELLED@"><![CDATA[
        #for $table in $tables
            '$table'
        #end for
        #if $labels
            --labels '$labels' "\$@"
        #end if
    ]]></token>

    <!-- Config files. Galaxy rewrites the name of a dataset that is in no collection. -->

    <token name="@ELEMENT_NAME@">' '.join(getattr($element.element_identifier, 'unsanitized', $element.element_identifier).splitlines())</token>
    <xml name="call_files">
        <configfiles>
            <configfile name="call_files"><![CDATA[file,sample
#for $element in $inputs
#set $quoted = @ELEMENT_NAME@.replace('"', '""')
"$element","$quoted"
#end for
]]></configfile>
        </configfiles>
    </xml>
    <xml name="cohort_names" tokens="elements">
        <configfiles>
            <configfile name="cohort_names"><![CDATA[#for $element in $@ELEMENTS@
#echo @ELEMENT_NAME@

#end for
]]></configfile>
        </configfiles>
    </xml>

    <!-- Inputs -->

    <xml name="plain_text">
        <sanitizer sanitize="false"/>
        <validator type="regex" message="Do not begin with a hyphen, and use no single quote.">^(?!-)[^'\r\n]*$</validator>
    </xml>
    <xml name="short_name" tokens="label" token_help="">
        <param name="name" type="text" optional="false" label="@LABEL@" help="@HELP@">
            <validator type="regex" message="Use letters, digits, spaces and _ . -, and begin with a letter or digit.">^[A-Za-z0-9][A-Za-z0-9_. -]*$</validator>
        </param>
    </xml>
    <xml name="species" token_value="" token_help="">
        <param argument="--species" type="text" value="@VALUE@" optional="true" label="Species" help="@HELP@">
            <option value="human">human</option>
            <option value="mouse">mouse</option>
            <expand macro="plain_text"/>
        </param>
    </xml>
    <!-- Two fields rather than a switch, so that one workflow can offer either, or neither. -->
    <xml name="reference" tokens="help">
        <section name="reference" title="Reference" expanded="true" help="@HELP@">
            <param name="installed" type="select" optional="true" label="An installed reference" help="If yours is missing, ask the administrator or use GUST build reference.">
                <options from_data_table="gust_references">
                    <filter type="static_value" column="3" value="@REFERENCE_FORMAT@"/>
                    <filter type="sort_by" column="1"/>
                </options>
            </param>
            <param name="history" type="data" format="npz" optional="true" label="Or a reference from the history" help="From GUST build reference."/>
        </section>
    </xml>
    <xml name="calls">
        <param name="inputs" type="data" format="vcf,vcf_bgzip,bcf,@USER_TABLE@" multiple="true" label="Somatic mutation calls of one cohort" help="A collection of VCFs, or a MAF or other table. Do not give a MAF the datatype maf, which is Galaxy's format for alignments."/>
        <expand macro="reference" help="Needed unless the calls are annotated already, as in a MAF or a VCF from VEP or SnpEff."/>
        <expand macro="species" help="Leave it empty to take the species from the reference or the calls."/>
        <param argument="--samples" type="data" format="@USER_TABLE@" optional="true" label="Sample sheet" help="A table with the column sample, and any of individual, engineered, file and groupings of your own."/>
        <param argument="--method" type="select" label="Method">
            <option value="default" selected="true">Default: with a controlled false discovery rate</option>
            <option value="paper">As the GUST papers published it</option>
        </param>
        <expand macro="atlas"/>
        <yield/>
        <section name="cohort" title="Engineered genes, panels and known variants">
            <param argument="--engineered" type="text" optional="true" label="Genes or alleles that the model carries by design" help="Such as Erbb2, Kras:p.G12D. Their calls count as no evidence.">
                <expand macro="plain_text"/>
            </param>
            <param argument="--genes" type="data" format="@USER_TABLE@" optional="true" label="What a panel sequenced" help="A list of genes or a BED file. Leave it empty for exomes and genomes."/>
            <param argument="--exclude" type="data" format="vcf,vcf_bgzip,bcf,bed,picard_interval_list,@USER_TABLE@" multiple="true" optional="true" label="Variants or regions to set aside" help="Such as a mouse strain's germline variants."/>
        </section>
        <section name="screen" title="Overruling the default method's screen">
            <param argument="--keep" type="data" format="vcf,vcf_bgzip,bcf,bed,picard_interval_list,@USER_TABLE@" multiple="true" optional="true" label="Variants or regions that you trust" help="They count however they recur. A VCF, a BED file, or rows of the recurrent variants with their header."/>
            <param argument="--keep-hypermutators" type="boolean" truevalue="--keep-hypermutators" falsevalue="" checked="false" label="Drop no tumour for its many mutations"/>
            <param argument="--no-screen" type="boolean" truevalue="--no-screen" falsevalue="" checked="false" label="Count every coding call" help="Inherited variants and artefacts will pass for drivers."/>
        </section>
        <section name="vcf" title="Reading VCFs">
            <param argument="--tumour" type="text" optional="true" label="Sample columns that are tumours" help="Names or patterns such as *_T, separated by commas. Needed only where a file does not tell.">
                <expand macro="plain_text"/>
            </param>
            <param argument="--normal" type="text" optional="true" label="Sample columns that are normals" help="Likewise, such as *_N.">
                <expand macro="plain_text"/>
            </param>
            <param argument="--allow-unfiltered" type="boolean" truevalue="--allow-unfiltered" falsevalue="" checked="false" label="Read calls that no somatic filter has judged" help="Artefacts and germline variants among them can look like drivers."/>
        </section>
    </xml>
    <xml name="step_table" tokens="table,tool">
        <param argument="--@TABLE@" type="data" format="tabular" label="Table of @TABLE@" help="From GUST @TOOL@."/>
    </xml>
    <xml name="address" tokens="of">
        <param name="address" type="text" value="models:/@OF@@newest" optional="false" label="Registered version" help="models:/NAME@ALIAS or models:/NAME/NUMBER. The administrator must have configured a server.">
            <sanitizer sanitize="false"/>
            <validator type="regex" message="Write models:/NAME@ALIAS or models:/NAME/NUMBER.">^models:/[A-Za-z0-9_-][A-Za-z0-9_.-]*(@[A-Za-z0-9_-]+|/[0-9]+)$</validator>
        </param>
    </xml>
    <!-- The first choice is the default. -->
    <xml name="atlas" token_label="Atlas" token_none="None: judge this cohort alone" token_help="What other cohorts' mutations showed. The papers' method uses none.">
        <conditional name="atlas">
            <param name="source" type="select" label="@LABEL@" help="@HELP@">
                <yield name="first_option"/>
                <option value="bundled">The one that comes with GUST</option>
                <option value="history">From the history</option>
                <option value="mlflow">From this Galaxy's MLflow server</option>
                <option value="none">@NONE@</option>
            </param>
            <yield name="first_case"/>
            <when value="bundled"/>
            <when value="history">
                <param name="file" type="data" format="zip" label="Atlas file" help="From GUST build atlas."/>
            </when>
            <when value="mlflow">
                <expand macro="address" of="gust-atlas"/>
            </when>
            <when value="none"/>
        </conditional>
    </xml>
    <xml name="atlas_as_annotated">
        <expand macro="atlas" help="If GUST annotate was given an atlas of your own, give the same one here.">
            <token name="first_option">
                <option value="annotated" selected="true">As in GUST annotate: the one that comes with GUST, or none</option>
            </token>
            <token name="first_case">
                <when value="annotated"/>
            </token>
        </expand>
    </xml>
    <xml name="model" token_registered="gust-human">
        <conditional name="model">
            <param name="source" type="select" label="Model">
                <yield name="bundled_option"/>
                <option value="history">From the history</option>
                <option value="mlflow">From this Galaxy's MLflow server</option>
            </param>
            <yield name="bundled_case"/>
            <when value="history">
                <param name="file" type="data" format="zip,npz" label="Model file" help="A .skops file that GUST made."/>
            </when>
            <when value="mlflow">
                <expand macro="address" of="@REGISTERED@"/>
            </when>
        </conditional>
    </xml>
    <xml name="model_or_bundled" token_bundled="The one that comes with GUST for the species and method">
        <expand macro="model">
            <token name="bundled_option">
                <option value="bundled" selected="true">@BUNDLED@</option>
            </token>
            <token name="bundled_case">
                <when value="bundled"/>
            </token>
        </expand>
    </xml>
    <xml name="tracking">
        <param argument="--no-tracking" type="boolean" truevalue="--no-tracking" falsevalue="" checked="false" label="Keep this out of MLflow" help="If the administrator has configured an MLflow server, new models and scores are recorded there, where its other users can see them."/>
    </xml>
    <xml name="seed">
        <param argument="--seed" type="integer" value="0" min="0" max="2147483647" label="Random seed"/>
    </xml>
    <xml name="conservation">
        <param argument="--conservation" type="data" format="tabular" optional="true" label="Conservation of residues" help="From GUST conservation."/>
    </xml>
    <xml name="ranking">
        <param argument="--ranking" type="data" format="tabular" optional="true" label="Ranking of genes by their properties" help="From GUST rank genes. Each gene's score is shown beside its call."/>
    </xml>
    <xml name="orthologues" tokens="help" token_multiple="false">
        <param argument="--orthologues" type="data" format="@USER_TABLE@" multiple="@MULTIPLE@" optional="true" label="Human orthologues" help="An Ensembl BioMart export, or MGI's HOM_MouseHumanSequence.rpt. @HELP@"/>
    </xml>
    <xml name="call_options">
        <section name="thresholds" title="Thresholds for a call">
            <param argument="--fdr" type="float" value="0.1" min="0" max="1" label="False discovery rate" help="Drivers are called up to this q-value. Default method only."/>
            <param argument="--min-altering" type="integer" value="0" min="0" max="2147483647" label="Protein-altering mutations that a gene needs" help="The human paper's survey of TCGA asked for 4."/>
            <param argument="--min-tumour-share" type="float" value="0" min="0" max="1" label="Share of tumours that a gene needs" help="That survey asked for 0.02."/>
        </section>
        <section name="extras" title="More columns in the gene table" help="These never change a call.">
            <expand macro="orthologues" help="Adds each gene's human orthologue."/>
            <param argument="--cancer-genes" type="data" format="@USER_TABLE@" optional="true" label="Known cancer genes" help="The Cancer Gene Census, OncoKB, NCG, or a table of gene and role."/>
            <expand macro="ranking"/>
        </section>
    </xml>
    <xml name="labelled">
        <param name="tables" type="data" format="@USER_TABLE@" multiple="true" label="Feature tables" help="One for each cohort, from GUST featurize. An element's name is its cohort's name."/>
        <param argument="--labels" type="data" format="@USER_TABLE@" optional="true" label="Labels" help="A table of gene, role and, optionally, cohort. Leave it empty only if the tables above carry a label column."/>
    </xml>

    <!-- Outputs -->

    <xml name="column_names" tokens="columns">
        <actions>
            <action name="column_names" type="metadata" default="@COLUMNS@"/>
        </actions>
    </xml>
    <xml name="table" tokens="name,label,columns">
        <data name="@NAME@" format="tabular" from_work_dir="out/@NAME@.tsv" label="${tool.name} on ${on_string}: @LABEL@">
            <yield/>
            <expand macro="column_names" columns="@COLUMNS@"/>
        </data>
    </xml>
    <xml name="file" tokens="name,file,format,label">
        <data name="@NAME@" format="@FORMAT@" from_work_dir="out/@FILE@" label="${tool.name} on ${on_string}: @LABEL@">
            <yield/>
        </data>
    </xml>
    <xml name="files" tokens="name,suffix,format,label" token_folder="out">
        <collection name="@NAME@" type="list" label="${tool.name} on ${on_string}: @LABEL@">
            <discover_datasets pattern="(?P&lt;designation&gt;.+)\.@SUFFIX@$" directory="@FOLDER@" format="@FORMAT@"/>
            <yield/>
        </collection>
    </xml>
    <xml name="scores">
        <expand macro="table" name="metrics" label="metrics" columns="metric,value"/>
        <expand macro="table" name="unused_labels" label="labels that were not used" columns="line,gene,problem"/>
    </xml>

    <!-- Tests. In the simulated cohort, ONC1 is an oncogene and SUP1 a tumour suppressor. -->

    <xml name="has_the_drivers">
        <assert_contents>
            <has_line_matching expression="ONC1\t\S+\t\S*\tOG\t.*"/>
            <has_line_matching expression="SUP1\t\S+\t\S*\tTSG\t.*"/>
            <yield/>
        </assert_contents>
    </xml>
    <xml name="output_has" tokens="name,pattern">
        <output name="@NAME@">
            <assert_contents>
                <has_text_matching expression="@PATTERN@"/>
            </assert_contents>
        </output>
    </xml>
    <xml name="element_has" tokens="name,pattern">
        <element name="@NAME@">
            <assert_contents>
                <has_text_matching expression="@PATTERN@"/>
            </assert_contents>
        </element>
    </xml>
    <xml name="is_figure">
        <assert_contents>
            <has_image_width min="400"/>
        </assert_contents>
    </xml>
    <xml name="is_model">
        <output name="model_file" ftype="zip">
            <assert_contents>
                <has_archive_member path="schema.json"/>
            </assert_contents>
        </output>
    </xml>

    <!-- Help -->

    <token name="@INPUT_HELP@"><![CDATA[
**Mutation calls**

Everything that you select is one cohort. It may be any mix of:

- VCFs or BCFs of filtered somatic calls, as from Mutect2, Strelka2, VarScan2 or MuSE;
- MAFs, as from the GDC, cBioPortal or vcf2maf. Their datatype is **tabular**, or what Galaxy detects,
  but not *maf*, which is a format for alignments;
- a plain table, as text or a workbook::

    sample  chrom  pos        ref  alt
    T1      chr7   141192550  T    A
    T2      chr6   39627783   A    T

Calls that name their gene and consequence need no reference. Others need one for their assembly.

**Sample names**

A file with one tumour gives it the name of its element or dataset, unchanged. Files whose names
differ only by a word such as *snvs* or *indels* are one tumour. A file with several tumours keeps
its own names.

**Sample sheet**

It is optional. Use it to say which tumours come from one animal or patient, since they share
mutations that are no evidence of selection::

    sample    individual  engineered   diet
    liver 1   m1          Kras:p.G12D  fat
    liver 2   m1          Kras:p.G12D  fat
    liver 3   m2                       lean

Every tumour then needs a row. To give a tumour another name, add the column *file* with the name
of its element. Each driver is tested against every column of your own, such as *diet*.

**The screen**

Inherited variants and artefacts recur as hotspots do. The default method gives each recurrent variant
a probability of being false, and sets it aside from 0.8. The *recurrent variants* list them all. To
keep one that you trust, give its row and the header under *Overruling the default method's screen*.
    ]]></token>
    <token name="@GENES_INTRODUCTION@"><![CDATA[
**Reading the gene table**

It has a row for each mutated gene, the strongest evidence first. The *call* is **OG** (oncogene),
**TSG** (tumour suppressor), **PG** (passenger) or **undetermined**, and *reason* says why in words.
The call draws on an atlas of other cohorts, and *cohort_q_value* is from your cohort alone. Where
*role_doubt* is **contested**, the literature has the other role. The leading ``#`` lines name the
model, its measured accuracy and the human cancers that the cohort resembles. *calls_before* and
*calls_after* show what the screen took from a gene, and *p_false* the doubt that remains. The *dnds*
columns are the effect sizes: mutations seen over those expected, with 95% intervals.

**Limits**

GUST sees only point mutations and small indels in coding exons and splice sites. It misses genes
that are amplified, deleted, fused or silenced, and a small cohort shows only its commonest drivers.
So a passenger call does not show that a gene is harmless. Recurrent artefacts and germline variants
can look like hotspots: look at the reads before you plan experiments.
    ]]></token>
    <token name="@LABELS_HELP@"><![CDATA[
**Labels**

The roles are OG, TSG, PG and unknown. A gene that the table never names is a passenger. The column
*cohort* is optional, and holds the names of the feature tables' elements::

    gene  role  cohort
    KRAS  OG    LUAD
    TP53  TSG

Without labels, each table must have the papers' features and a *label* column. RData files are
never read from a history.

**Metrics**

They are named for a contrast and a rate, as in *og_tpr*. The contrasts are drivers against
passengers (*driver*), and each role against the rest (*og*, *tsg*). The rates are sensitivity
(*tpr*), specificity (*tnr*), the predictive values (*ppv*, *npv*), accuracy (*acc*) and *auc*.
    ]]></token>
</macros>
